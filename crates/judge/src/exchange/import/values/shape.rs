//! The type of a column, in words.

use serde_json::Value;

/// As in "a list of integers".
pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    let (singular, _) = nouns(&values.into_iter().collect::<Vec<_>>());
    let article = if singular.starts_with(['i', 'o']) { "an" } else { "a" };
    format!("{article} {singular}")
}

fn nouns(values: &[&Value]) -> (String, String) {
    let is_integer =
        |value: &Value| value.is_number() && !value.to_string().contains(['.', 'e', 'E']);
    let all = |is: &dyn Fn(&Value) -> bool| !values.is_empty() && values.iter().all(|it| is(it));
    if all(&Value::is_array) {
        let items: Vec<_> = values.iter().filter_map(|it| it.as_array()).flatten().collect();
        let (_, items) = nouns(&items);
        return (format!("list of {items}"), format!("lists of {items}"));
    }
    let noun = match () {
        () if all(&is_integer) => "integer",
        () if all(&Value::is_number) => "number",
        () if all(&Value::is_string) => "string",
        () if all(&Value::is_boolean) => "truth value",
        () if all(&Value::is_object) => "object",
        () => "value",
    };
    (noun.into(), format!("{noun}s"))
}
