//! What an editor does when someone else has saved since it was opened.

use std::collections::{BTreeSet, HashMap};

use belfry_web::{Form, Messages};
use similar::TextMerge;

/// Past this, merging by line could take long, and the two texts are shown side by side instead.
const MAX_MERGED_LINES: usize = 5_000;

/// Has the form of a stored object remember how that was.
pub fn opened(mut form: Form, version: &str) -> Form {
    form.set("base", serde_json::json!(form.values));
    form.set("version", version);
    form
}

/// Whether `stored` is no longer the version that the form was opened at. If so, the form gets the
/// other person's changes and says so, and the next save is over that version.
pub fn arose(form: &mut Form, stored: Form, version: &str, t: &Messages) -> bool {
    if form.holds("version", version) {
        return false;
    }
    let base = serde_json::from_str::<HashMap<_, _>>(form.value("base")).ok().map(Form::new);
    merge(form, base.as_ref(), &stored, |field| field);
    carry(&opened(stored, version), form);
    form.refuse("version", t.changed_meanwhile());
    true
}

/// For a form that is made anew from what another held.
pub fn carry(from: &Form, to: &mut Form) {
    for field in ["base", "version"] {
        to.set(field, from.value(field));
    }
}

/// Takes over from `stored` what the user has not changed since `base`, and notes the stored value
/// where their changes clash. Fields with the same `unit` make sense only together.
pub fn merge(form: &mut Form, base: Option<&Form>, stored: &Form, unit: fn(&str) -> &str) {
    let typed = form.clone();
    let fields =
        BTreeSet::from_iter(base.into_iter().chain([stored]).flat_map(|form| form.values.keys()));
    let has_changed = |edited: &Form, field: &str| {
        base.is_none_or(|base| {
            let mut together = base.values.keys().filter(|other| unit(other) == unit(field));
            differ(base, edited, field) && unit(field) == field
                || together.any(|field| differ(base, edited, field))
        })
    };
    for field in fields.into_iter().filter(|field| differ(stored, &typed, field)) {
        let value = match (has_changed(&typed, field), has_changed(stored, field)) {
            (false, _) => Some(stored.value(field).to_owned()),
            (true, false) => continue,
            (true, true) => base.and_then(|base| {
                merged_lines([base, &typed, stored].map(|form| form.value(field)))
            }),
        };
        match value {
            Some(value) => {
                form.set(field, value);
                form.taken_over.insert(field.clone());
            }
            None => drop(form.theirs.insert(field.clone(), stored.value(field).to_owned())),
        }
    }
    form.is_merged = true;
}

/// `None` if both have changed the same lines.
pub fn merged_lines(texts: [&str; 3]) -> Option<String> {
    let ends_with_line_end = texts[1].ends_with('\n');
    if texts.iter().any(|text| text.lines().count() > MAX_MERGED_LINES) || texts[0].is_empty() {
        return None;
    }
    let [base, ours, theirs] =
        texts.map(|text| text.lines().flat_map(|line| [line, "\n"]).collect::<String>());
    let merge = TextMerge::from_lines(base.as_str(), ours.as_str(), theirs.as_str());
    let mut text = (!merge.is_conflicted()).then(|| merge.to_string())?;
    if !ends_with_line_end {
        text.pop();
    }
    Some(text)
}

/// A box that is not ticked is not sent.
fn differ(one: &Form, other: &Form, field: &str) -> bool {
    let [one, other] = [one, other].map(|form| form.value(field));
    one.lines().ne(other.lines()) && ![["", "false"], ["false", ""]].contains(&[one, other])
}
