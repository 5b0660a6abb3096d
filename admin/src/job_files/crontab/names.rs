//! A job's name, from what its command does.

use super::shell;

const MAX_NAME_CHARS: usize = 60;
/// A longer argument is more likely an id or a key than a word.
const MAX_SUBJECT_CHARS: usize = 30;
const MAX_DEPTH: usize = 8;
/// Steps that prepare the work, or tell of it.
const SIDE_STEPS: &[&str] = &[
    ".", ":", "cd", "date", "echo", "exit", "export", "false", "logger", "mkdir", "printf", "set",
    "sleep", "source", "touch", "true", "ulimit", "umask",
];
/// Programs that start another: each with its options that take a value, and the number of its own
/// arguments.
const WRAPPERS: &[(&str, &[&str], usize)] = &[
    ("chronic", &[], 0),
    ("chrt", &[], 1),
    ("command", &[], 0),
    ("cronic", &[], 0),
    ("env", &["-u", "-C"], 0),
    ("envdir", &[], 1),
    ("exec", &[], 0),
    ("flock", &["-w", "-E", "--wait", "--timeout"], 1),
    ("ionice", &["-c", "-n"], 0),
    ("lockf", &["-t"], 1),
    ("nice", &["-n"], 0),
    ("nohup", &[], 0),
    ("run-one", &[], 0),
    ("runuser", &["-u", "-l", "-s"], 0),
    ("setsid", &[], 0),
    ("su", &["-s"], 1),
    ("gosu", &[], 1),
    ("su-exec", &[], 1),
    ("s6-setuidgid", &[], 1),
    ("sudo", &["-u", "-g"], 0),
    ("systemd-cat", &["-t", "-p"], 0),
    ("time", &["-o", "-f"], 0),
    ("timeout", &["-s", "-k"], 1),
    ("xvfb-run", &[], 0),
    ("bundle", &[], 1),
    ("pipenv", &[], 1),
    ("poetry", &[], 1),
    ("uv", &[], 1),
    ("bash", &["-o"], 0),
    ("dash", &[], 0),
    ("sh", &[], 0),
    ("zsh", &[], 0),
    ("java", &["-cp", "-classpath"], 0),
    ("node", &[], 0),
    ("perl", &["-I"], 0),
    ("php", &["-d"], 0),
    ("python", &["-W"], 0),
    ("Rscript", &[], 0),
    ("ruby", &[], 0),
];
/// Programs whose arguments say what they do, each with its options that take a value.
const GENERAL: &[(&str, &[&str])] = &[
    ("artisan", &[]),
    ("console", &[]),
    ("cp", &[]),
    ("curl", &["-o", "-m", "-X", "-H", "-u", "-d", "-A", "--retry", "--max-time", "--data"]),
    ("docker", &["-u", "-e", "-v", "-w", "-f", "--user", "--name"]),
    ("docker-compose", &["-u", "-f", "-p"]),
    ("drush", &["-r"]),
    ("find", &[]),
    ("git", &["-C"]),
    ("magento", &[]),
    ("make", &["-C"]),
    ("manage", &[]),
    ("npm", &[]),
    ("occ", &[]),
    ("rails", &["-e"]),
    ("rake", &[]),
    ("rm", &[]),
    ("run-parts", &[]),
    ("service", &[]),
    ("systemctl", &[]),
    ("wget", &["-O", "-o", "-t", "-T"]),
    ("yarn", &[]),
    ("yii", &[]),
];
/// Files that are known only with their folder.
const ENTRY_POINTS: &[&str] = &["app", "cli", "cron", "index", "main", "run", "script", "start"];
const PLAIN_FOLDERS: &[&str] = &["bin", "sbin", "src", "scripts", "dist", "public", "html", "www"];

pub fn name_for(command: &str) -> String {
    let name = of_line(command, false, 0).or_else(|| of_line(command, true, 0));
    name.unwrap_or("job".into()).chars().take(MAX_NAME_CHARS).collect()
}

/// After the first step that does work or, with `takes_any_step`, the first at all.
fn of_line(line: &str, takes_any_step: bool, depth: usize) -> Option<String> {
    let steps = shell::steps(line);
    let mut pipelines = steps.split_inclusive(|step| step.operator != "|");
    pipelines.find_map(|pipeline| {
        let is_test =
            pipeline.last().is_some_and(shell::Step::is_test) && steps.len() > pipeline.len();
        let pipeline =
            Some(pipeline).filter(|_| depth < MAX_DEPTH && (takes_any_step || !is_test))?;
        pipeline.iter().find_map(|step| of_step(step.text.trim(), takes_any_step, depth + 1))
    })
}

fn of_step(text: &str, takes_any_step: bool, depth: usize) -> Option<String> {
    let body = match text.split_whitespace().next()? {
        "if" => text.split_once("then "),
        "for" | "while" | "until" => text.split_once("do "),
        "fi" | "done" | "}" => return None,
        _ => text.strip_prefix(['(', '{']).map(|rest| ("", rest)),
    };
    if let Some((_, body)) = body {
        return of_line(body, takes_any_step, depth);
    }
    let words = shlex::split(text)?;
    let is_redirection = |word: &&str| word.contains(['>', '<']) && !word.contains(' ');
    let mut words = words.iter().map(String::as_str).take_while(|word| !is_redirection(word));
    let mut program = words.find(|word| !word.contains('='))?;
    if takes_any_step && [".", "source"].contains(&program) {
        program = words.next()?;
    }
    loop {
        // As in `sh -c 'a; b'`.
        if program.contains(' ') {
            return of_line(program, takes_any_step, depth);
        }
        let name =
            stem(program).or_else(|| stem(program.starts_with('$').then(|| words.next())??))?;
        let family = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        if let Some((_, valued, own)) = WRAPPERS.iter().find(|known| known.0 == family) {
            let Some(started) = arguments(&mut words, valued).nth(*own) else { return Some(name) };
            program = started;
        } else if let Some((_, valued)) = GENERAL.iter().find(|known| known.0 == name) {
            let subjects = arguments(&mut words, valued)
                .filter(|word| !["run", "exec", "compose"].contains(word));
            let count = if ["docker", "service", "systemctl"].contains(&family) { 2 } else { 1 };
            let subjects = subjects.take(count).filter_map(subject);
            return Some(Vec::from_iter([name].into_iter().chain(subjects)).join("-"));
        } else if ENTRY_POINTS.contains(&name.as_str()) {
            let mut folders =
                program.rsplit('/').skip(1).filter(|one| !PLAIN_FOLDERS.contains(one));
            let about = arguments(&mut words, &[]).next().and_then(subject);
            let parts = folders.next().and_then(subject).into_iter().chain([name]).chain(about);
            return Some(Vec::from_iter(parts).join("-"));
        } else {
            return (takes_any_step || !SIDE_STEPS.contains(&name.as_str())).then_some(name);
        }
    }
}

/// The words that are neither options, nor the values of `valued` ones, nor assignments.
fn arguments<'a>(
    words: &mut impl Iterator<Item = &'a str>,
    valued: &[&str],
) -> impl Iterator<Item = &'a str> {
    std::iter::from_fn(move || {
        loop {
            let word = words.next()?;
            let is_assignment =
                word.split_once('=').is_some_and(|(name, _)| !name.contains(['/', ' ']));
            if valued.contains(&word) {
                words.next();
            } else if !word.starts_with('-') && (!is_assignment || word.contains(' ')) {
                return Some(word);
            }
        }
    })
}

/// A file's name without its folder and a script's extension, if that is a word.
fn stem(path: &str) -> Option<String> {
    const EXTENSIONS: &[&str] =
        &["bash", "cgi", "jar", "js", "mjs", "phar", "php", "pl", "py", "R", "rb", "sh", "ts"];
    let file = path.trim_end_matches(['/', '*', ')']).rsplit('/').next()?;
    let stem =
        file.rsplit_once('.').filter(|cut| EXTENSIONS.contains(&cut.1)).map_or(file, |cut| cut.0);
    let stem = stem.trim_start_matches(['.', '_']).replace(':', "-");
    let is_plain = stem.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    (is_plain && stem.contains(char::is_alphabetic)).then_some(stem)
}

/// The last word in a path or a URL.
fn subject(argument: &str) -> Option<String> {
    let path = argument.split(['?', '#']).next()?;
    let is_word = |word: &String| {
        word.chars().count() <= MAX_SUBJECT_CHARS && word.matches(char::is_numeric).count() <= 3
    };
    path.rsplit('/').filter_map(stem).find(is_word).filter(|word| !word.starts_with("http"))
}
