//! `${belfry.env.NAME}`: a channel's URL and secret, which must not be in a file.

use crate::alarms::channel::ChannelSpec;
use crate::base::{Invalid, input};

/// `variable` reads the environment. A refusal never quotes a value.
pub fn fill(
    channels: &mut [ChannelSpec],
    variable: impl Fn(&str) -> Option<String>,
) -> Vec<Invalid> {
    let mut faults = Vec::new();
    for (index, channel) in channels.iter_mut().enumerate() {
        for (field, secret) in [("url", &mut channel.url), ("secret", &mut channel.secret)] {
            let Some(secret) = secret.as_mut().filter(|secret| !secret.0.is_empty()) else {
                continue;
            };
            let name = input::trim(&secret.0)
                .strip_prefix("${belfry.env.")
                .and_then(|rest| rest.strip_suffix('}'));
            let value = match name.map(input::trim) {
                None => Err("is a secret, so keep it out of the file: write \"${belfry.env.NAME}\", and set that variable".to_owned()),
                Some(name) => (variable(name).filter(|value| !input::trim(value).is_empty()))
                    .ok_or_else(|| format!("the environment variable {name} is not set, or is empty")),
            };
            match value {
                Ok(value) => secret.0 = value,
                Err(cause) => {
                    faults.push(Invalid::untranslated(format!("channels[{index}].{field}"), cause))
                }
            }
        }
    }
    faults
}
