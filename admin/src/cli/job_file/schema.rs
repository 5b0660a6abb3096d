//! The JSON Schema of job files, made from the API's own description.

use serde_json::{Map, Value, json};

const DEFINITIONS: &str = "#/components/schemas/";

pub fn schema() -> Value {
    let (api, mut used) = (crate::api::description(), Map::new());
    let mut wanted = vec!["Document".to_owned()];
    while let Some(name) = wanted.pop() {
        if !used.contains_key(&name) {
            let definition = &api["components"]["schemas"][&name];
            let text = definition.to_string();
            wanted.extend(
                text.split(DEFINITIONS)
                    .skip(1)
                    .filter_map(|rest| rest.split('"').next())
                    .map(str::to_owned),
            );
            used.insert(name, definition.clone());
        }
    }
    used.values_mut().for_each(adapt);
    for field in ["url", "secret"] {
        used["ChannelSpec"]["properties"][field] = json!({
            "description": "${belfry.env.NAME}, as its value must not be in a file.",
            "type": "string",
            "pattern": r"^(\$\{belfry\.env\.[^}]+\})?$",
        });
    }
    used["Document"]["properties"]["templates"] = json!({"description": "A place for anchors."});
    let reference = |name| json!({"$ref": format!("{DEFINITIONS}{name}")});
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A job file of Belfry",
        "anyOf": [reference("Document"), reference("JobSpec"), {"type": "array", "items": reference("JobSpec")}],
        "components": {"schemas": used},
    })
}

/// A file may have a variable in the place of any value, and no field that Belfry does not know.
fn adapt(schema: &mut Value) {
    for key in ["properties", "oneOf", "anyOf", "allOf"] {
        match schema.get_mut(key) {
            Some(Value::Object(fields)) => fields.values_mut().for_each(adapt),
            Some(Value::Array(choices)) => choices.iter_mut().for_each(adapt),
            _ => {}
        }
    }
    schema.get_mut("items").into_iter().for_each(adapt);
    if schema.get("properties").is_some() {
        schema["additionalProperties"] = false.into();
    }
    let kinds = schema["type"].to_string();
    // An enum of one word tells the kinds of an object apart.
    let is_choice = schema["enum"].as_array().is_some_and(|words| words.len() > 1);
    if is_choice || kinds.contains("integer") || kinds.contains("boolean") {
        let variable = json!({"type": "string", "pattern": r"^\$\{belfry\.var\.[^}]+\}$"});
        let description = schema.get("description").cloned();
        *schema = json!({"anyOf": [schema.take(), variable]});
        description.into_iter().for_each(|text| schema["description"] = text);
    }
}
