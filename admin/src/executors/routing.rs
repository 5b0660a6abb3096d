//! Choosing among a group's executors.

use md5::{Digest, Md5};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use crate::base::words::word_enum;
use crate::base::{JobId, is_default};

word_enum!(
    #[derive(Default)]
    Routing {
        First = "first",
        Last = "last",
        #[default]
        Round = "round",
        Random = "random",
        ConsistentHash = "consistent_hash",
        Lfu = "lfu",
        Lru = "lru",
        Failover = "failover",
        Busyover = "busyover",
        Broadcast = "broadcast",
    }
);

word_enum!(
    /// Why an executor was not among those that the routing chose from.
    PassedOver {
        Resting = "resting",
        LacksLabels = "lacks_labels",
        Declined = "declined",
        LacksTask = "lacks_task",
        Unresponsive = "unresponsive",
        JustFailed = "just_failed",
        BusyWithItem = "busy_with_item",
    }
);

/// What an executor was chosen from. The default is a group's only executor.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Placement {
    /// How many others the routing could have chosen.
    #[serde(skip_serializing_if = "is_default")]
    pub rivals: usize,
    /// How many it could not, for each cause.
    #[serde(skip_serializing_if = "is_default")]
    pub passed_over: Vec<(PassedOver, usize)>,
}

/// What round, LFU and LRU remember of one job. It is stored with the job, so admins share it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    #[serde(skip_serializing_if = "is_default")]
    turn: u64,
    /// Use counts for LFU, the turn of the last use for LRU.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    scores: Vec<(String, u64)>,
}

/// One choice to make.
pub struct Choice<'a> {
    pub job_id: JobId,
    pub shard: u32,
    /// The executors in rotation, in routing order.
    pub addresses: &'a [&'a str],
    /// The positions in `addresses` that may be chosen, ascending and not empty.
    pub usable: &'a [usize],
}

impl Routing {
    /// The position of the chosen address. Failover and busyover start at the first,
    /// and their caller asks each executor in turn.
    pub fn choose(self, choice: &Choice, memory: &mut Memory, rng: &mut impl Rng) -> usize {
        let usable = choice.usable;
        // Starting at the job's id keeps jobs that fire together off the same executor.
        let offset = choice.job_id.unsigned_abs();
        let wrapped = |position: u64| usable[(position % usable.len() as u64) as usize];
        match self {
            Self::First | Self::Failover | Self::Busyover => usable[0],
            Self::Last => usable[usable.len() - 1],
            Self::Random => usable[rng.random_range(0..usable.len())],
            Self::ConsistentHash => ring_owner(choice),
            Self::Broadcast if usable.contains(&(choice.shard as usize)) => choice.shard as usize,
            Self::Broadcast => wrapped(choice.shard.into()),
            Self::Round => {
                memory.turn += 1;
                wrapped(offset + memory.turn)
            }
            Self::Lfu | Self::Lru => {
                memory.track(choice.addresses, self == Self::Lfu);
                let chosen = (0..usable.len() as u64)
                    .map(|step| wrapped(offset + step))
                    .min_by_key(|&position| memory.scores[position].1)
                    .unwrap_or(usable[0]);
                memory.turn += 1;
                let score = &mut memory.scores[chosen].1;
                *score = if self == Self::Lfu { *score + 1 } else { memory.turn };
                chosen
            }
        }
    }
}

impl Memory {
    /// Lines the scores up with `addresses`. With `level`, a newcomer starts at the lowest
    /// score: from zero, LFU would send it everything until it had caught up.
    fn track(&mut self, addresses: &[&str], level: bool) {
        if self.scores.iter().map(|(address, _)| address).eq(addresses) {
            return;
        }
        let known = |address: &str| self.scores.iter().find(|(a, _)| a == address).map(|s| s.1);
        let lowest = addresses.iter().filter_map(|address| known(address)).min();
        let start = lowest.filter(|_| level).unwrap_or(0);
        self.scores = addresses
            .iter()
            .map(|&address| (address.to_owned(), known(address).unwrap_or(start)))
            .collect();
    }
}

/// XXL-JOB's ring, so that a migrated job stays on its executor.
fn ring_owner(choice: &Choice) -> usize {
    let target = ring_point(&choice.job_id.to_string());
    let distance = |position: usize| {
        let address = choice.addresses[position];
        (0..100)
            .map(|i| ring_point(&format!("SHARD-{address}-NODE-{i}")).wrapping_sub(target))
            .min()
    };
    // Reversed, because on a collision the later address owns the point.
    let owner = choice.usable.iter().copied().rev().min_by_key(|&position| distance(position));
    owner.unwrap_or(choice.usable[0])
}

fn ring_point(text: &str) -> u32 {
    let digest = Md5::digest(text.as_bytes());
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;

    fn picks(routing: Routing, memory: &mut Memory, addresses: &[&str], times: usize) -> String {
        let usable: Vec<_> = (0..addresses.len()).collect();
        let choice = Choice { job_id: 3, shard: 0, addresses, usable: &usable };
        let mut rng = StdRng::seed_from_u64(1);
        (0..times).map(|_| addresses[routing.choose(&choice, memory, &mut rng)]).collect()
    }

    #[test]
    fn consistent_hash_agrees_with_xxl_job() {
        let rings: [&[&str]; 3] = [
            &["http://127.0.0.1:9001/", "http://127.0.0.1:9002/", "http://127.0.0.1:9003/"],
            &["http://127.0.0.1:9001/", "http://127.0.0.1:9002/"],
            &["http://127.0.0.1:9001", "http://127.0.0.1:9002", "http://127.0.0.1:9003"],
        ];
        assert_eq!(ring_point("SHARD-http://127.0.0.1:9001/-NODE-0"), 1_244_282_092);
        for (job_id, ports) in [
            (1, [9002, 9002, 9003]),
            (2, [9003, 9002, 9001]),
            (3, [9003, 9001, 9003]),
            (4, [9003, 9001, 9001]),
            (5, [9001, 9001, 9003]),
            (7, [9002, 9002, 9003]),
            (23, [9001, 9001, 9003]),
            (42, [9003, 9002, 9003]),
            (100, [9001, 9001, 9002]),
            (1000, [9003, 9001, 9003]),
            (65536, [9002, 9002, 9001]),
            (2_147_483_647, [9001, 9001, 9001]),
        ] {
            let owners = rings.map(|addresses| {
                let usable: Vec<_> = (0..addresses.len()).collect();
                9001 + ring_owner(&Choice { job_id, shard: 0, addresses, usable: &usable })
            });
            assert_eq!(owners, ports, "job {job_id}");
        }
    }

    #[test]
    fn lfu_evens_out_the_counts_without_flooding_a_newcomer() {
        let mut memory = Memory { turn: 0, scores: vec![("a".into(), 9), ("b".into(), 6)] };
        assert_eq!(picks(Routing::Lfu, &mut memory, &["a", "b"], 3), "bbb");
        assert_eq!(picks(Routing::Lfu, &mut memory, &["a", "b", "c"], 6), "abcabc");
    }

    #[test]
    fn lru_takes_the_executor_that_waited_longest() {
        let mut memory = Memory::default();
        assert_eq!(picks(Routing::Lru, &mut memory, &["a", "b"], 3), "bab");
        assert_eq!(picks(Routing::Lru, &mut memory, &["a", "b", "c"], 4), "cabc");
    }

    #[test]
    fn random_is_roughly_uniform() {
        let chosen = picks(Routing::Random, &mut Memory::default(), &["a", "b", "c"], 900);
        for address in ["a", "b", "c"] {
            assert!((250..350).contains(&chosen.matches(address).count()));
        }
    }

    #[test]
    fn no_routing_chooses_an_unusable_executor() {
        let mut rng = StdRng::seed_from_u64(1);
        for &routing in Routing::ALL {
            let mut memory = Memory::default();
            for shard in 0..12 {
                let addresses = &["a", "b", "c", "d", "e"];
                let choice = Choice { job_id: shard.into(), shard, addresses, usable: &[1, 3] };
                assert!([1, 3].contains(&routing.choose(&choice, &mut memory, &mut rng)));
            }
        }
    }
}
