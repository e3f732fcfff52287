//! Decides when nobody needs the hub any more.

use std::time::{Duration, Instant, SystemTime};

use tokio::time::sleep_until;

use crate::hub::Hub;

/// Long enough for a page to reload, or for a script's next command.
const GRACE: Duration = Duration::from_secs(3);
/// A browser drops its sockets when the machine sleeps, and takes its time after waking.
const GRACE_AFTER_SLEEP: Duration = Duration::from_secs(90);
/// While a page holds a review we look at the clock this often. A longer gap was sleep.
const HEARTBEAT: Duration = Duration::from_secs(2);
const SHORTEST_SLEEP: Duration = Duration::from_secs(8);

/// Returns once the hub has had no client for a while.
pub async fn unused(hub: &Hub) {
    let mut attendance = hub.services.presence.subscribe();
    let mut tabs = hub.library.tabs();
    let mut launching = hub.browser.launching();
    let mut earliest_exit = Instant::now();
    let mut was_needed = true;
    loop {
        let (agents, pages, in_use_until) = {
            let now = attendance.borrow_and_update();
            (now.agents, now.pages(), now.in_use_until())
        };
        let holds_review =
            tabs.borrow_and_update().iter().any(|tab| tab.awaiting_review) && pages > 0;
        let is_launching = *launching.borrow_and_update();
        let needed = agents > 0 || in_use_until.is_some() || holds_review || is_launching;

        let now = Instant::now();
        if was_needed {
            earliest_exit = earliest_exit.max(now + GRACE);
        } else if !needed && now >= earliest_exit {
            return;
        }
        was_needed = needed;

        let look_again = match needed {
            true if holds_review => Some(now + HEARTBEAT),
            true => in_use_until,
            false => Some(earliest_exit),
        };
        // The monotonic clock may stand still during sleep.
        let wall_clock = SystemTime::now();
        tokio::select! {
            Ok(()) = attendance.changed() => {}
            Ok(()) = tabs.changed() => {}
            Ok(()) = launching.changed() => {}
            () = sleep_until(look_again.unwrap_or(now).into()), if look_again.is_some() => {}
        }
        if holds_review && wall_clock.elapsed().is_ok_and(|gap| gap > SHORTEST_SLEEP) {
            earliest_exit = Instant::now() + GRACE_AFTER_SLEEP;
        }
    }
}
