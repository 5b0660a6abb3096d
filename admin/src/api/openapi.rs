//! The OpenAPI document: what the routes say of themselves, and what holds for all of them.

use axum::http::StatusCode;
use serde_json::{Map, Value, json};
use utoipa::PartialSchema;
use utoipa::openapi::OpenApi;

use super::problem::FieldProblem;
use super::{BASE, Problem};

/// Their replies carry an `ETag`, and a change to one takes `If-Match`.
const VERSIONED: [&str; 6] = [
    "/pools/{name}",
    "/jobs/{id}",
    "/groups/{app}",
    "/calendars/{name}",
    "/channels/{id}",
    "/users/{id}",
];
const IDEMPOTENT: [&str; 2] = ["/jobs/{id}/trigger", "/runs/{id}/again"];
const REFUSALS: [(&str, &str); 3] = [
    ("401", "The token is missing, wrong, expired or revoked"),
    ("4XX", "The request is refused, and nothing has changed"),
    ("503", "The database failed, or the admin's clock is off"),
];

/// Each area is a tag, and the routes that it has.
pub fn document(areas: Vec<(&str, OpenApi)>) -> Value {
    let mut schemas = Map::new();
    schemas.insert("Problem".into(), json!(Problem::schema()));
    schemas.insert("Invalid".into(), json!(FieldProblem::schema()));
    let mut paths = json!({});
    for (tag, area) in areas {
        let area = json!(area);
        schemas.extend(entries(&area["components"]["schemas"]));
        for (path, item) in entries(&area["paths"]) {
            for (method, operation) in entries(&item) {
                paths[&path][&method] = completed(tag, &path, &method, operation);
            }
        }
    }
    name_list_items(&mut schemas);
    let mut document = json!({
        "openapi": "3.1.0",
        "info": {"title": "Belfry", "version": "1"},
        "servers": [{"url": BASE}],
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    });
    merge_flattened(&mut document, &schemas);
    document
}

fn entries(object: &Value) -> Map<String, Value> {
    object.as_object().cloned().unwrap_or_default()
}

fn elements(array: &Value) -> Vec<Value> {
    array.as_array().cloned().unwrap_or_default()
}

fn completed(tag: &str, path: &str, method: &str, mut operation: Value) -> Value {
    let name = operation["operationId"].as_str().unwrap_or_default();
    operation["operationId"] = format!("{tag}_{name}").into();
    operation["tags"] = json!([tag]);

    let variables = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let mut parameters: Vec<_> = variables.map(path_parameter).collect();
    parameters.extend(elements(&operation["parameters"]));
    let text = json!({"type": "string"});
    let header = |name, description| json!({"name": name, "in": "header", "description": description, "schema": text});
    if VERSIONED.contains(&path) && method != "get" {
        parameters.push(header("If-Match", "The `ETag` that was read. Any other gives 412."));
    }
    if VERSIONED.contains(&path) && method != "delete" {
        operation["responses"]["200"]["headers"] = json!({"ETag": {"schema": text}});
    }
    if IDEMPOTENT.contains(&path) {
        let description = "For 24 hours, the same key for the same job gives the first call's run.";
        parameters.push(header("Idempotency-Key", description));
        operation["responses"]["201"]["headers"] = json!({"Idempotent-Replayed": {"schema": text}});
    }
    operation["parameters"] = parameters.into();

    let responses = &mut operation["responses"];
    for code in entries(responses).keys() {
        let status = code.parse::<StatusCode>().ok();
        responses[code]["description"] = json!(status.and_then(|status| status.canonical_reason()));
    }
    let unreadable = path.contains("/log").then_some(("502", "The executor did not give the log"));
    for (code, description) in REFUSALS.into_iter().chain(unreadable) {
        let problem = json!({"schema": {"$ref": "#/components/schemas/Problem"}});
        responses[code] =
            json!({"description": description, "content": {"application/problem+json": problem}});
    }
    operation
}

fn path_parameter(name: &str) -> Value {
    let schema = match name {
        "id" | "revision" => json!({"type": "integer", "format": "int64", "minimum": 1}),
        _ => json!({"type": "string", "minLength": 1}),
    };
    json!({"name": name, "in": "path", "required": true, "schema": schema})
}

/// A list comes with a copy of its item's schema, of which a generated client would make a second type.
fn name_list_items(schemas: &mut Map<String, Value>) {
    let names: Vec<_> = schemas.keys().cloned().collect();
    for name in &names {
        let Some(item) = name.strip_prefix("List_") else { continue };
        let reference = json!({"$ref": format!("#/components/schemas/{item}")});
        let copy = std::mem::replace(&mut schemas[name]["properties"]["items"]["items"], reference);
        schemas.entry(item).or_insert(copy);
    }
}

/// A flattened struct comes as `allOf`, which nothing satisfies if one part forbids unknown fields.
fn merge_flattened(value: &mut Value, schemas: &Map<String, Value>) {
    if let Some(parts) = value.as_object_mut().and_then(|object| object.remove("allOf")) {
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for part in elements(&parts) {
            let named =
                part["$ref"].as_str().and_then(|path| schemas.get(path.rsplit('/').next()?));
            properties.extend(entries(&named.unwrap_or(&part)["properties"]));
            required.extend(elements(&named.unwrap_or(&part)["required"]));
        }
        value["type"] = "object".into();
        value["properties"] = properties.into();
        value["required"] = required.into();
    }
    match value {
        Value::Object(fields) => {
            fields.values_mut().for_each(|field| merge_flattened(field, schemas))
        }
        Value::Array(items) => items.iter_mut().for_each(|item| merge_flattened(item, schemas)),
        _ => {}
    }
}
