//! Who is connected, and whether a person is there.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use tokio::sync::watch;

/// How long after the last touch a visible page is still in use.
const IN_USE_FOR: Duration = Duration::from_secs(10 * 60);

#[derive(Default)]
pub struct Presence(watch::Sender<Attendance>);

#[derive(Default)]
pub struct Attendance {
    pub agents: usize,
    /// For each page, the time until which it is in use.
    pages: HashMap<u64, Option<Instant>>,
    page_arrivals: u64,
    last_sign: Option<Instant>,
}

/// Counts as a client until it is dropped.
pub struct AgentSeat(watch::Sender<Attendance>);

/// Counts as a page until it is dropped.
pub struct PageSeat {
    attendance: watch::Sender<Attendance>,
    id: u64,
}

impl Presence {
    pub fn last_sign_of_person(&self) -> Option<Instant> {
        self.0.borrow().last_sign
    }

    pub fn agents(&self) -> usize {
        self.0.borrow().agents
    }

    pub fn pages(&self) -> usize {
        self.0.borrow().pages()
    }

    pub fn subscribe(&self) -> watch::Receiver<Attendance> {
        self.0.subscribe()
    }

    pub fn seat_agent(&self) -> AgentSeat {
        self.0.send_modify(|attendance| attendance.agents += 1);
        AgentSeat(self.0.clone())
    }

    pub fn seat_page(&self) -> PageSeat {
        let mut id = 0;
        self.0.send_modify(|attendance| {
            attendance.page_arrivals += 1;
            id = attendance.page_arrivals;
            attendance.pages.insert(id, None);
        });
        PageSeat { attendance: self.0.clone(), id }
    }
}

impl Attendance {
    pub fn pages(&self) -> usize {
        self.pages.len()
    }

    /// When the last page in use will go idle. `None` if none is in use.
    pub fn in_use_until(&self) -> Option<Instant> {
        self.pages.values().flatten().copied().max().filter(|until| *until > Instant::now())
    }
}

impl PageSeat {
    /// The page was last touched `idle` ago.
    pub fn report(&self, visible: bool, idle: Duration) {
        let now = Instant::now();
        self.attendance.send_modify(|attendance| {
            let until = visible.then(|| now + IN_USE_FOR.saturating_sub(idle));
            attendance.pages.insert(self.id, until);
            attendance.last_sign = attendance.last_sign.max(now.checked_sub(idle));
        });
    }
}

impl Drop for AgentSeat {
    fn drop(&mut self) {
        self.0.send_modify(|attendance| attendance.agents -= 1);
    }
}

impl Drop for PageSeat {
    fn drop(&mut self) {
        self.attendance.send_modify(|attendance| {
            attendance.pages.remove(&self.id);
        });
    }
}
