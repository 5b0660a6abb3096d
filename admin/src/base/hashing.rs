//! Maps for what every run passes through, where the standard hasher's cost shows.

pub type QuickMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
