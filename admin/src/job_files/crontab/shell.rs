//! As much of the shell's grammar as it takes to find the steps of a command line.

/// Words that begin and end a compound command, where a command may stand.
const OPENERS: [&str; 6] = ["if", "for", "while", "until", "case", "{"];
const CLOSERS: [&str; 4] = ["fi", "done", "esac", "}"];
/// Programs that answer a question by their exit code.
const TESTS: [&str; 10] =
    ["[", "[[", "test", "expr", "grep", "egrep", "pgrep", "pidof", "which", "type"];
/// Gives the run a message, unless the test itself went wrong.
const NOTHING_TO_DO: &str = r#"{ [ $? = 1 ] && echo "belfry-result: nothing to do, as its condition does not hold"; exit; }"#;

/// The same after `program | test`, where a program that has failed is no answer. Exit code 141
/// only means that the test had read enough.
const NOTHING_FOUND: &str = r#"{ [[ "$? ${PIPESTATUS[0]}" =~ ^1\ (0|141)$ ]] && echo "belfry-result: nothing to do, as its condition does not hold"; exit; }"#;

/// What is open at a point of a command line, innermost last: quotes, brackets and backquotes.
#[derive(Default, Clone)]
pub struct Nesting {
    open: Vec<char>,
    is_escaped: bool,
    previous: char,
}

impl Nesting {
    pub fn after(text: &str) -> Self {
        let mut nesting = Self::default();
        text.chars().for_each(|character| nesting.pass(character));
        nesting
    }

    pub fn innermost(&self) -> Option<char> {
        self.open.last().copied()
    }

    fn is_plain(&self) -> bool {
        self.open.is_empty() && !self.is_escaped
    }

    fn pass(&mut self, character: char) {
        let previous = std::mem::replace(&mut self.previous, character);
        match (self.innermost(), character) {
            _ if std::mem::take(&mut self.is_escaped) => {}
            (Some('\''), '\'') | (Some('"'), '"') | (Some('`'), '`') | (Some('('), ')') => {
                self.open.pop();
            }
            (Some('\''), _) => {}
            (_, '\\') => self.is_escaped = true,
            (Some('"'), '(') if previous != '$' => {}
            (Some('"'), '\'') => {}
            (_, '\'' | '"' | '`' | '(') => self.open.push(character),
            _ => {}
        }
    }
}

/// A command, which may be a compound one, and the operator after it.
pub struct Step<'a> {
    pub text: &'a str,
    /// Where it begins in the line.
    start: usize,
    /// `;`, `&`, `&&`, `||` or `|`, or empty for the last.
    pub operator: &'a str,
}

impl Step<'_> {
    pub fn is_test(&self) -> bool {
        let text = self.text.trim().trim_start_matches("! ");
        let program = text.split_whitespace().next().and_then(|word| word.rsplit('/').next());
        program.is_some_and(|name| TESTS.contains(&name))
            || ["((", "command -v "].iter().any(|start| text.starts_with(start))
    }
}

/// Where the comment at the end of a line begins, if it has one.
pub fn comment_start(line: &str) -> Option<usize> {
    let mut nesting = Nesting { previous: ' ', ..Nesting::default() };
    line.char_indices().find_map(|(at, character)| {
        let is_start = character == '#' && nesting.is_plain() && nesting.previous.is_whitespace();
        nesting.pass(character);
        is_start.then_some(at)
    })
}

pub fn steps(line: &str) -> Vec<Step<'_>> {
    let line = &line[..comment_start(line).unwrap_or(line.len())];
    let (mut steps, mut nesting) = (Vec::new(), Nesting::default());
    // `command` is where the latest command begins, also inside a compound one.
    let (mut start, mut command, mut depth, mut in_brackets) = (0, 0, 0, false);
    for (at, character) in line.char_indices() {
        let rest = &line[at..];
        let is_redirection = ['>', '<'].contains(&nesting.previous) || rest.starts_with("&>");
        if nesting.is_plain() && at >= command {
            in_brackets = rest.starts_with("[[ ") || in_brackets && !rest.starts_with("]]");
            let operator =
                ["&&", "||", ";", "&", "|"].into_iter().find(|sign| rest.starts_with(sign));
            if let Some(operator) = operator.filter(|_| !is_redirection && !in_brackets) {
                depth += depth_change(&line[command..at]);
                command = at + operator.len();
                if depth <= 0 {
                    steps.push(Step { text: &line[start..at], start, operator });
                    start = command;
                }
            }
        }
        nesting.pass(character);
    }
    steps.push(Step { text: &line[start..], start, operator: "" });
    steps
}

fn depth_change(command: &str) -> i32 {
    let change = |word| match word {
        _ if OPENERS.contains(&word) => Some(1),
        _ if CLOSERS.contains(&word) => Some(-1),
        "then" | "do" | "else" | "!" => Some(0),
        _ => None,
    };
    command.split_whitespace().map_while(change).sum()
}

/// Whether the line ends with a condition inside brackets or `sh -c`, where it is left as it is.
pub fn has_inner_condition(line: &str) -> bool {
    let last = steps(line).pop().map_or("", |step| step.text);
    let inner = last
        .split_once(['(', '"', '\''])
        .and_then(|(_, rest)| rest.rsplit_once([')', '"', '\'']))
        .map(|(inner, _)| inner);
    inner.and_then(with_conditions_apart).is_some()
}

/// `[ test ] && work` exits with 1 when there is nothing to do, which cron ignores and Belfry would
/// call a failure. Returns the line as a script that succeeds then, if it has that form.
pub fn with_conditions_apart(line: &str) -> Option<String> {
    let mut steps = steps(line);
    if steps.len() > 1 && steps[steps.len() - 2].operator == ";" {
        steps.pop_if(|last| last.text.trim().is_empty());
    }
    let (last, before) = steps.split_last()?;
    let after_last = |operators: &[&str]| {
        before.iter().rposition(|step| operators.contains(&step.operator)).map_or(0, |at| at + 1)
    };
    // The exit code is that of the last list, in which nothing may follow a failure.
    let mut start = steps[after_last(&[";", "&"])].start;
    let (mut script, mut has_condition) = (line[..start].to_owned(), false);
    for step in before[after_last(&[";", "&", "||"])..].iter().filter(|step| step.operator == "&&")
    {
        let end = step.start + step.text.len();
        let is_fed = before
            .iter()
            .find(|first| first.start >= start)
            .is_some_and(|first| first.operator == "|" && !first.is_test());
        let otherwise = match (step.is_test(), is_fed) {
            (false, _) => "exit",
            (true, false) => NOTHING_TO_DO,
            (true, true) => NOTHING_FOUND,
        };
        script += &format!("{} || {otherwise}\n", line[start..end].trim());
        has_condition |= step.is_test();
        start = end + step.operator.len();
    }
    (has_condition && !last.text.trim().is_empty()).then(|| script + line[start..].trim())
}
