//! The expressions that both schedulers accept, but read differently.

/// How XXL-JOB reads an expression that Belfry accepts, if not as Belfry does.
pub fn difference(expression: &str) -> Option<&'static str> {
    let expression = expression.to_ascii_uppercase();
    let fields: Vec<_> = expression.split_whitespace().collect();
    let [_, _, _, day, month, weekday, ..] = fields[..] else {
        return Some("XXL-JOB does not accept this form, and so never fired the job");
    };
    if day != "?" && weekday != "?" {
        return Some("XXL-JOB needs a ? in one of the day fields, and so never fired the job");
    }
    if day.contains(',') && day.contains(['L', 'W']) {
        return Some(
            "with L or W in a list of days, XXL-JOB's versions disagree on which days count",
        );
    }
    // February lacks the 29th, and the 28th day before its last.
    let (number, lacked_from) = day.strip_prefix("L-").map_or((day, 29), |back| (back, 28));
    if number.strip_suffix('W').and_then(|n| n.parse::<u8>().ok()) >= Some(lacked_from) {
        return Some(
            "in a month that lacks the day before W, XXL-JOB may fire, and Belfry does not",
        );
    }
    let named = |item: &&str| item.starts_with(|c: char| c.is_ascii_alphabetic()) && item.len() > 3;
    month.split(',').chain(weekday.split(',')).filter(named).find_map(|item| {
        let letters = item.chars().take_while(char::is_ascii_alphabetic).count();
        if item.contains('/') {
            Some("XXL-JOB ignores a step after a name, and Belfry applies it")
        } else if letters > 3 && item.contains(['-', '#']) {
            Some("XXL-JOB ignores what follows a name that is spelled out, and Belfry reads it")
        } else {
            None
        }
    })
}

#[cfg(test)]
mod tests {
    use super::difference;

    #[test]
    fn only_what_is_read_differently_is_found() {
        let fields = |days| format!("0 0 9 {days}");
        for same in [
            "* * ?",
            "? * mon-fri",
            "? * MONDAY",
            "? * FRIL",
            "? * FRI#3",
            "L-3W 1/3 ?",
            "? JAN-MAR 2-6/2 2030",
        ] {
            assert_eq!(difference(&fields(same)), None, "{same}");
        }
        for (different, cause) in [
            ("? * MON-FRI/2", "step"),
            ("1 jan/3 ?", "step"),
            ("? * MONDAY-FRIDAY", "spelled out"),
            ("? * SUN,FRIDAY#3", "spelled out"),
            ("1W,15W * ?", "list"),
            ("1,L * ?", "list"),
            ("31W * ?", "lacks"),
            ("L-28W * ?", "lacks"),
            ("* * MON", "needs a ?"),
            ("* *", "does not accept"),
        ] {
            assert!(
                difference(&fields(different)).is_some_and(|found| found.contains(cause)),
                "{different}"
            );
        }
    }
}
