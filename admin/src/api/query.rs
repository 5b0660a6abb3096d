//! Query strings, read into the structs that also describe them in the OpenAPI document.

use std::str::FromStr;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use utoipa::IntoParams;

use super::{Answer, Problem};
use crate::base::{Invalid, input};
use crate::error::DEFAULT_PAGE_SIZE;
use crate::texts::{self, ToText};

/// Refuses a parameter that `T` lacks: a mistyped filter must not quietly list everything.
pub struct Params<T>(pub T);

impl<S: Send + Sync, T: FromQuery> FromRequestParts<S> for Params<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Answer<Self> {
        let text = parts.uri.query().unwrap_or_default();
        let mut query = Query(url::form_urlencoded::parse(text.as_bytes()).into_owned().collect());
        let taken = T::take(&mut query)?;
        match query.0.first().map(|(name, _)| input::shorten(name, 80)) {
            Some(name) => Err(Invalid::new(name, texts::unknown_parameter()).into()),
            None => Ok(Self(taken)),
        }
    }
}

pub struct Query(Vec<(String, String)>);

impl Query {
    /// A blank value counts as absent.
    pub fn take<T: FromStr<Err: ToText>>(&mut self, name: &str) -> Result<Option<T>, Invalid> {
        let given: Vec<_> = self.0.extract_if(.., |(key, _)| key == name).collect();
        match given.as_slice() {
            [] => Ok(None),
            [(_, value)] if value.contains('\0') => {
                Err(Invalid::new(name, texts::control_character()))
            }
            [(_, value)] => Some(input::trim(value))
                .filter(|value| !value.is_empty())
                .map(|value| {
                    value.parse().map_err(|error: T::Err| Invalid::new(name, error.to_text()))
                })
                .transpose(),
            _ => Err(Invalid::new(name, texts::given_twice())),
        }
    }
}

pub trait FromQuery: Sized {
    fn take(query: &mut Query) -> Result<Self, Invalid>;
}

impl FromQuery for () {
    fn take(_: &mut Query) -> Result<Self, Invalid> {
        Ok(())
    }
}

impl<A: FromQuery, B: FromQuery> FromQuery for (A, B) {
    fn take(query: &mut Query) -> Result<Self, Invalid> {
        Ok((A::take(query)?, B::take(query)?))
    }
}

/// Defines a struct of optional parameters.
macro_rules! parameters {
    ($name:ident { $($(#[$meta:meta])* $field:ident: $kind:ident),+ $(,)? }) => {
        #[derive(utoipa::IntoParams)]
        #[into_params(parameter_in = Query)]
        pub(super) struct $name {
            $($(#[$meta])* #[param(inline)] pub $field: Option<$kind>,)+
        }

        impl $crate::api::query::FromQuery for $name {
            fn take(query: &mut $crate::api::query::Query) -> Result<Self, $crate::base::Invalid> {
                Ok(Self { $($field: query.take(stringify!($field).trim_start_matches("r#"))?,)+ })
            }
        }
    };
}

pub(super) use parameters;

parameters!(OfGroup {
    /// Only this group.
    group: String,
});

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// The `next` of the page before.
    #[param(value_type = Option<String>)]
    pub cursor: Option<i64>,
    #[param(required = false, minimum = 1, maximum = 1000, default = 100)]
    pub limit: usize,
}

impl FromQuery for Paging {
    fn take(query: &mut Query) -> Result<Self, Invalid> {
        let (cursor, limit) = (query.take("cursor")?, query.take("limit")?);
        Ok(Self { cursor, limit: limit.unwrap_or(DEFAULT_PAGE_SIZE) })
    }
}
