//! Refusing JSON that is small as text and large once parsed, such as `[0,0,…]`.

/// A parsed object takes about as much memory as this many other values.
const OBJECT_WEIGHT: usize = 10;

/// Room for the largest batch of triggers or statuses many times over.
pub const USUAL_MAX_VALUES: usize = 200_000;

/// Counts without parsing, so it takes no memory. Each object counts as ten values.
pub fn check_size(text: &[u8], max_values: usize) -> Result<(), String> {
    if text.len() <= max_values / OBJECT_WEIGHT {
        return Ok(());
    }
    let (mut values, mut is_in_string, mut is_escaped) = (0, false, false);
    for &byte in text {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = is_in_string,
            b'"' => is_in_string = !is_in_string,
            b',' | b'[' if !is_in_string => values += 1,
            b'{' if !is_in_string => values += OBJECT_WEIGHT,
            _ => {}
        }
        if values > max_values {
            return Err(format!("has more than {max_values} JSON values, with an object as ten"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_count_and_the_text_of_a_string_does_not() {
        assert!(check_size(br#"[1,2,"a,\",{[,\\",4,5]"#, 5).is_ok());
        assert!(check_size(br#"[1,2,"\\",4,5,6]"#, 5).is_err());
        assert!(check_size(b"[{},{}]", 20).is_err());
    }
}
