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
    used["Document"]["properties"]["templates"] = json!({"description": "A place for anchors."});
    let reference = |name| json!({"$ref": format!("{DEFINITIONS}{name}")});
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A job file of Belfry",
        "anyOf": [reference("Document"), reference("JobSpec"), {"type": "array", "items": reference("JobSpec")}],
        "components": {"schemas": used},
    })
}
