//! What tells a caller whether an object has changed since it was read.

use serde::Serialize;
use sha2::{Digest, Sha256};

use super::access::Rights;
use super::calendar::CalendarSpec;
use super::channel::ChannelSpec;
use super::group::Group;
use super::job::Job;

pub trait Version {
    /// Differs whenever something that a caller can set does.
    fn version(&self) -> String;
}

impl Version for Job {
    fn version(&self) -> String {
        self.revision.to_string()
    }
}

impl Version for Group {
    /// Executors that come and go on their own do not change it.
    fn version(&self) -> String {
        let entered = self.executors.iter().filter(|_| self.hand_entered);
        let addresses: Vec<_> = entered.map(|executor| &executor.address).collect();
        let (channels, token) = (&self.channel_ids, self.token_number);
        digest(&(&self.title, self.sort_order, addresses, channels, token, self.job_api))
    }
}

macro_rules! by_digest {
    ($($name:ty),+) => {
        $(impl Version for $name {
            fn version(&self) -> String {
                digest(self)
            }
        })+
    };
}

by_digest!(CalendarSpec, ChannelSpec, Rights);

pub fn digest(value: &impl Serialize) -> String {
    hex::encode(&Sha256::digest(belfry_common::client::json(value))[..16])
}
