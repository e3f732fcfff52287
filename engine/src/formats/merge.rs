//! Brings what another tool did to a thread into the store's copy of it.

use std::collections::HashMap;

use shared::Timestamp;
use shared::wire::{Home, Reply, Tag, Thread, ThreadStatus};

use super::AGENT;

/// Takes each field that `theirs` changed since `base`, the state in which both last agreed.
/// With no base nobody can tell a deleted reply from a stale copy, so every reply stays.
pub fn merged(ours: &Thread, base: Option<&Thread>, theirs: &Thread) -> Thread {
    fn take<T: PartialEq + Clone>(ours: &mut T, base: Option<&T>, theirs: &T) {
        if base != Some(theirs) {
            ours.clone_from(theirs);
        }
    }
    let mut result = ours.clone();
    take(&mut result.tag, base.map(|base| &base.tag), &theirs.tag);
    take(&mut result.comment, base.map(|base| &base.comment), &theirs.comment);
    if ours.status.is_active() {
        take(&mut result.status, base.map(|base| &base.status), &theirs.status);
    }

    let agreed: HashMap<_, _> = base.iter().flat_map(|base| keyed_replies(base)).collect();
    let mut unseen: HashMap<_, _> = keyed_replies(theirs).collect();
    result.replies.clear();
    for (key, reply) in keyed_replies(ours) {
        let mut reply = reply.clone();
        let agreed = agreed.get(&key).map(|reply| &reply.comment);
        match unseen.remove(&key) {
            Some(theirs) => take(&mut reply.comment, agreed, &theirs.comment),
            None if agreed.is_some() => continue,
            None => {}
        }
        result.replies.push(reply);
    }
    let is_new = |key: &_| unseen.contains_key(key) && !agreed.contains_key(key);
    let added = keyed_replies(theirs).filter(|(key, _)| is_new(key));
    result.replies.extend(added.map(|(_, reply)| reply.clone()));

    if result != *ours && theirs.updated_at.0 > ours.updated_at.0 {
        result.updated_at = theirs.updated_at.clone();
    }
    result
}

/// Not every format gives a message an id, so it is known by its author, its time, and how many
/// earlier ones share both.
pub type MessageKey = (String, String, usize);

pub fn keyed<T>(
    messages: impl IntoIterator<Item = T>,
    author_and_time: impl Fn(&T) -> (String, String),
) -> impl Iterator<Item = (MessageKey, T)> {
    let mut seen: HashMap<(String, String), usize> = HashMap::new();
    messages.into_iter().map(move |message| {
        let (author, time) = author_and_time(&message);
        let count = seen.entry((author.clone(), time.clone())).or_default();
        *count += 1;
        ((author, time, *count), message)
    })
}

pub fn author_and_time(reply: &&Reply) -> (String, String) {
    (reply.author.clone(), reply.created_at.0.clone())
}

fn keyed_replies(thread: &Thread) -> impl Iterator<Item = (MessageKey, &Reply)> {
    keyed(&thread.replies, author_and_time)
}

/// A message from outside. Without an id of its own it gets one that every reading repeats,
/// in the shape of the UUID that sidecars ask for.
pub fn message(id: Option<&str>, (author, time, nth): MessageKey, comment: String) -> Reply {
    let derived = || {
        let digest = xxhash_rust::xxh3::xxh3_128(format!("{author}\n{time}\n{nth}").as_bytes());
        uuid::Builder::from_random_bytes(digest.to_be_bytes()).into_uuid().to_string()
    };
    Reply {
        id: id.map_or_else(derived, str::to_owned),
        by_agent: author == AGENT,
        author,
        comment,
        created_at: Timestamp(time),
    }
}

/// An open thread from outside, not yet anchored.
pub fn thread(id: String, home: Home, first: Reply, replies: Vec<Reply>) -> Thread {
    Thread {
        id,
        tag: if is_question(&first.comment) { Tag::Question } else { Tag::Suggestion },
        status: ThreadStatus::Open,
        updated_at: replies.last().unwrap_or(&first).created_at.clone(),
        author: first.author,
        by_agent: first.by_agent,
        comment: first.comment,
        created_at: first.created_at,
        anchor: None,
        suggestion: None,
        applied: false,
        addressed: false,
        replies,
        home,
        sequence: 0,
    }
}

pub fn is_question(comment: &str) -> bool {
    const OPENERS: [&str; 9] =
        ["what", "why", "how", "when", "where", "which", "who", "whose", "whether"];
    const ANYWHERE: [&str; 12] = [
        "?",
        "？",
        "؟",
        "为什么",
        "什么",
        "怎么",
        "如何",
        "是否",
        "吗",
        "なぜ",
        "ですか",
        "ますか",
    ];
    let first_word = comment.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
    ANYWHERE.iter().any(|sign| comment.contains(sign))
        || first_word.is_some_and(|word| OPENERS.iter().any(|o| word.eq_ignore_ascii_case(o)))
}
