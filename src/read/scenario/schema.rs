//! The JSON Schema of scenario files.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use super::document::Scenario;

/// The JSON Schema of scenario files, for editors that complete and check TOML.
pub fn scenario_schema() -> String {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(list_fields));
    let schema = settings.into_generator().into_root_schema_for::<Scenario>();
    format!("{:#}\n", schema.as_value())
}

/// Makes each kind of cell refuse a misspelt field, as the reader does. A kind cannot say
/// `additionalProperties: false`, because that would also refuse the fields that all kinds share.
fn list_fields(schema: &mut Schema) {
    let shared = field_names(schema.as_value());
    if shared.is_empty() {
        return;
    }
    let Some(Value::Array(kinds)) = schema.get_mut("oneOf") else {
        return;
    };
    for kind in kinds {
        let mut names = field_names(kind);
        names.extend(shared.iter().cloned());
        kind["propertyNames"] = json!({ "enum": names });
    }
}

fn field_names(schema: &Value) -> Vec<String> {
    match schema["properties"].as_object() {
        Some(fields) => fields.keys().cloned().collect(),
        None => Vec::new(),
    }
}
