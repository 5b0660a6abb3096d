//! Reading forms and queries. Only their syntax is checked here; the services judge the values.

use std::collections::HashMap;
use std::str::FromStr;

use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use belfry_web::widgets::Pager;
use belfry_web::{Form, Messages};
use jiff::tz::TimeZone;
use url::form_urlencoded;

use super::problem::{Problem, status_of};
use crate::base::moment::{Edge, Moment};
use crate::base::{Invalid, Millis, input};
use crate::error::Error;
use crate::texts::{self, Text, ToText};

/// The body of a POST, or the query of a GET.
pub struct Typed(pub Form);

impl<S: Send + Sync> FromRequest<S> for Typed {
    type Rejection = axum::extract::rejection::FormRejection;

    async fn from_request(request: Request, state: &S) -> Result<Self, Self::Rejection> {
        let values = axum::Form::<HashMap<String, String>>::from_request(request, state).await?;
        Ok(Self(Form::new(values.0)))
    }
}

/// `None` if the field is blank.
pub fn text(form: &Form, field: &str) -> Option<String> {
    Some(input::trim(form.value(field)).to_owned()).filter(|text| !text.is_empty())
}

/// One of an enum's words, or `None` if the field is blank.
pub fn word<T: FromStr<Err: ToText>>(form: &Form, field: &str) -> Result<Option<T>, Invalid> {
    text(form, field)
        .map(|text| text.parse().map_err(|cause: T::Err| Invalid::new(field, cause.to_text())))
        .transpose()
}

/// `None` if the field is blank.
pub fn number<T: FromStr<Err: ToText>>(
    form: &Form,
    field: &str,
    t: &Messages,
) -> Result<Option<T>, Invalid> {
    word(form, field).map_err(|_| Invalid::new(field, Text::plain(t.not_a_number())))
}

/// Splits at line ends, commas and semicolons, also the Chinese ones.
pub fn items(form: &Form, field: &str) -> Vec<String> {
    form.value(field).split(['\n', ',', ';', '，', '；', '、']).map(str::to_owned).collect()
}

pub fn lines(form: &Form, field: &str) -> Vec<String> {
    form.value(field).lines().map(str::to_owned).collect()
}

/// Puts an error beside its field and gives the status to show the form with.
pub fn refuse(form: &mut Form, t: &Messages, error: Error) -> Result<StatusCode, Problem> {
    let status = status_of(&error);
    match error {
        Error::Invalid(invalid) | Error::Conflict(invalid) => {
            form.refuse(&invalid.field, invalid.cause.render(t.locale))
        }
        // The next save meets the conflict as usual.
        Error::Stale => form.refuse("version", texts::stale_form().render(t.locale)),
        error => return Err(error.into()),
    }
    Ok(status)
}

/// As [`refuse`], and with the form's other errors too. The services stop at the first, so `check`
/// is asked again with each wrong field put right: as `sound` has it, or else blank.
pub async fn refuse_all<F: Future<Output = Result<(), Error>>>(
    form: &mut Form,
    t: &Messages,
    first: Error,
    sound: &Form,
    check: impl Fn(Form) -> F,
) -> Result<StatusCode, Problem> {
    let (mut trial, mut field) = (form.clone(), first.field().map(str::to_owned));
    let status = refuse(form, t, first)?;
    while let Some(wrong) = field.take() {
        trial.set(&wrong, sound.value(&wrong));
        if let Err(Error::Invalid(next) | Error::Conflict(next)) = check(trial.clone()).await
            && form.error_of(&next.field).is_none()
        {
            form.refuse(&next.field, next.cause.render(t.locale));
            field = Some(next.field);
        }
    }
    Ok(status)
}

/// Values that pass, for the fields that may not be blank.
pub fn sound<'a>(values: impl IntoIterator<Item = (&'a str, &'a str)>) -> Form {
    Form::new(
        values.into_iter().map(|(field, value)| (field.to_owned(), value.to_owned())).collect(),
    )
}

/// A time without an offset is one in `zone`. A field called `until` takes in its day or minute.
pub fn moment(form: &Form, field: &str, zone: &TimeZone) -> Result<Option<Millis>, Invalid> {
    // The form's own comes first: its link may be a colleague's, or the reader has chosen another since.
    let own = text(form, "zone").map(|name| crate::base::time::zone(&name)).transpose();
    let own = own.map_err(|cause| Invalid::new("zone", cause))?;
    let edge = if field.ends_with("until") { Edge::Limit } else { Edge::Start };
    let at = word::<Moment>(form, field)?.map(|at| at.resolve(own.as_ref().unwrap_or(zone), edge));
    at.transpose().map_err(|cause| Invalid::new(field, cause))
}

/// Leaves out empty values.
pub fn with_query<'a>(path: &str, pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let pairs = pairs.into_iter().filter(|(_, value)| !value.is_empty());
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
    if query.is_empty() { path.to_owned() } else { format!("{path}?{query}") }
}

/// The links of a list at `path` that is narrowed by `filters` and paged by the key `cursor`.
pub fn pager(path: &str, form: &Form, filters: &[&str], cursor: &str, next: Option<i64>) -> Pager {
    let from = |key: &str| {
        with_query(
            path,
            filters.iter().map(|&name| (name, form.value(name))).chain([(cursor, key)]),
        )
    };
    Pager {
        first: text(form, cursor).map(|_| from("")),
        next: next.map(|key| from(&key.to_string())),
    }
}
