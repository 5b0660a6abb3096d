//! Checking an OIDC provider's ID token, and reading who it is about.

use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Validation};
use serde_json::{Map, Value};

use crate::base::Millis;
use crate::base::time::{MINUTE, SECOND};
use crate::texts::{self, Text};

/// For the difference between the provider's clock and ours.
const LEEWAY: Millis = MINUTE;

pub type Claims = Map<String, Value>;

pub struct Expected<'a> {
    pub issuer: &'a str,
    pub client_id: &'a str,
    /// `None` for a token that answers a refresh.
    pub nonce: Option<&'a str>,
    pub now: Millis,
}

/// `keys` are the provider's present ones, as JWKs.
pub fn verify(token: &str, keys: &[Value], expected: &Expected) -> Result<Claims, Text> {
    let claims = with_good_signature(token, keys).ok_or_else(texts::id_token_forged)?;
    let text = |name: &str| claims.get(name).and_then(Value::as_str);
    let time = |name: &str| claims.get(name)?.as_f64().map(|seconds| seconds * SECOND as f64);
    let audiences = claims.get("aud").map(strings).unwrap_or_default();
    // A token for several clients must say that it was issued to this one.
    let is_for_us = audiences.iter().any(|audience| audience == expected.client_id)
        && text("azp").map_or(audiences.len() == 1, |client| client == expected.client_id);
    if text("iss") != Some(expected.issuer) || text("sub").is_none_or(str::is_empty) {
        Err(texts::id_token_of_another_issuer())
    } else if !is_for_us {
        Err(texts::id_token_for_another_client())
    } else if time("exp").is_none_or(|end| end <= (expected.now - LEEWAY) as f64)
        || time("nbf").is_some_and(|start| start > (expected.now + LEEWAY) as f64)
    {
        Err(texts::id_token_expired())
    } else if expected.nonce.is_some_and(|nonce| text("nonce") != Some(nonce)) {
        Err(texts::id_token_replayed())
    } else {
        Ok(claims)
    }
}

fn with_good_signature(token: &str, keys: &[Value]) -> Option<Claims> {
    let header = jsonwebtoken::decode_header(token).ok()?;
    // The claims are checked by the caller, on the admin's clock.
    let mut validation = Validation::new(header.alg);
    (validation.validate_exp, validation.validate_aud) = (false, false);
    validation.required_spec_claims.clear();
    // One key of an unknown kind must not spoil the others.
    (keys.iter().filter_map(|key| serde_json::from_value::<Jwk>(key.clone()).ok()))
        .filter(|key| header.kid.is_none() || key.common.key_id == header.kid)
        .filter_map(|key| DecodingKey::from_jwk(&key).ok())
        .filter(|key| key.family() != AlgorithmFamily::Hmac)
        .find_map(|key| Some(jsonwebtoken::decode(token, &key, &validation).ok()?.claims))
}

/// `claim` is a claim's name, or a path such as `realm_access.roles`. `None` if it is missing.
pub fn groups(claims: &Claims, claim: &str) -> Result<Option<Vec<String>>, Text> {
    let by_path = || {
        let (first, rest) = claim.split_once('.')?;
        rest.split('.').try_fold(claims.get(first)?, |value, name| value.get(name))
    };
    // Entra ID puts a link in the place of more than 200 groups.
    let is_left_out = claims.get("_claim_names").is_some_and(|names| names.get(claim).is_some());
    match claims.get(claim).or_else(by_path) {
        None if is_left_out => Err(texts::too_many_directory_groups()),
        found => Ok(found.map(strings)),
    }
}

/// A list, or one text alone.
fn strings(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str).map(str::to_owned).collect()
}
