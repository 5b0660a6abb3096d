use super::*;

const REQUIRED: &str = "\
xxl.job.admin.addresses=http://a:8080/xxl-job-admin, http://b:8080,
xxl.job.executor.appname=billing
xxl.job.accessToken=secret
";

fn environment(name: &str) -> Option<String> {
    let variables = [("POD_IP", "10.0.0.7"), ("SERVER_PORT", "8081")];
    variables.iter().find(|(variable, _)| *variable == name).map(|(_, value)| value.to_string())
}

/// The first file is the one that is named.
fn read_files(
    files: &[(&str, &[u8])],
    environment: values::Environment,
) -> Result<Settings, String> {
    let (dir, mut settings) = (tempfile::tempdir().unwrap(), Settings::default());
    files.iter().for_each(|(name, bytes)| std::fs::write(dir.path().join(name), bytes).unwrap());
    let values = profiles::load(&dir.path().join(files[0].0), environment)?;
    fill(&values, &mut settings, Chosen::default())?;
    Ok(settings)
}

fn read_bytes(bytes: &[u8]) -> Result<Settings, String> {
    read_files(&[("application.properties", bytes)], environment)
}

/// A later line replaces an earlier one.
fn read(lines: &str) -> Result<Settings, String> {
    read_bytes(format!("{REQUIRED}{lines}").as_bytes())
}

#[test]
fn each_key_reaches_its_setting() {
    let settings = read(
        "xxl.job.executor.address=https://jobs.example/billing\n\
         xxl.job.executor.port=9100\n\
         xxl.job.executor.logpath=/data/日志\n\
         xxl.job.executor.logretentiondays=7\n\
         xxl.job.executor.enabled=true\n\
         xxl.job.executor.glueenabled=true\n",
    )
    .unwrap();
    assert_eq!(settings.admins, ["http://a:8080/xxl-job-admin", "http://b:8080"]);
    assert_eq!([settings.app, settings.token], ["billing", "secret"]);
    assert_eq!(settings.advertise.unwrap(), "https://jobs.example/billing/");
    assert_eq!(settings.listen.to_string(), "0.0.0.0:9100");
    assert_eq!(settings.data_dir, Path::new("/data/日志/belfry"));
    assert_eq!((settings.retention.days, settings.allow_scripts), (Some(7), false));
}

#[test]
fn blanks_and_negative_numbers_mean_what_they_do_in_java() {
    let settings = read(
        "xxl.job.executor.address=\nxxl.job.executor.ip=\nxxl.job.executor.port=-1\n\
         xxl.job.executor.logretentiondays=2",
    )
    .unwrap();
    assert_eq!((settings.advertise, settings.advertised_host), (None, None));
    assert_eq!((settings.listen.port(), settings.retention.days), (0, None));
}

#[test]
fn the_token_is_found_under_the_key_of_every_version() {
    for key in TOKENS.into_iter().chain(["xxl.job.access-token", "xxl.job.admin.access_token"]) {
        assert_eq!(read(&format!("xxl.job.accessToken=\n{key}=new")).unwrap().token, "new");
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let typed = format!("# 执行器，见 C:\\users\\ann\n{}", REQUIRED.replace('=', " = "));
    let in_utf_16 = format!("\u{feff}{typed}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        typed.replace('\n', " \t\r\n").into_bytes(),
        format!("\u{feff}{REQUIRED}").into_bytes(),
        REQUIRED.replace("://", "\\://").replace(", ", ",\\\n    ").into_bytes(),
        encoding_rs::GBK.encode(&typed).0.into_owned(),
        in_utf_16,
    ] {
        let settings = read_bytes(&bytes).unwrap();
        assert_eq!(settings.admins, ["http://a:8080/xxl-job-admin", "http://b:8080"]);
        assert_eq!([settings.app, settings.token], ["billing", "secret"]);
    }
}

#[test]
fn placeholders_take_the_environment_then_the_file_then_their_default() {
    let settings = read(
        "spring.application.name=shop\nserver.port=1\nunrelated=${nowhere}\n\
         xxl.job.executor.appname=${spring.application.name}-${STAGE:${tier:live}}\n\
         xxl.job.admin.addresses=${ADMIN:http://c:8080}\n\
         xxl.job.executor.ip=${POD_IP:127.0.0.1}\n\
         xxl.job.executor.port=1${server.port}",
    )
    .unwrap();
    assert_eq!([&settings.app, &settings.admins[0]], ["shop-live", "http://c:8080"]);
    assert_eq!(settings.advertised_host.unwrap(), "10.0.0.7");
    assert_eq!(settings.listen.port(), 18081);
}

#[test]
fn a_bad_value_is_told_by_its_key_and_cause() {
    for (key, value, cause) in [
        (ADMINS, "", "missing or blank"),
        (ADMINS, "admin:8080", "must start with http://"),
        (APP, "${APP}", "${APP} is in neither"),
        (APP, "${xxl.job.executor.appname}", "a cycle"),
        (APP, "${a${b}}", "another placeholder"),
        (TOKENS[0], "secret${", "not closed"),
        (TOKENS[0], "a secret", "only ASCII"),
        (TOKENS[0], "", "a token is required"),
        (TOKENS[1], "other-secret", "differs from xxl.job.accessToken"),
        (ADDRESS, "worker", "must start with http://"),
        (IP, "10.0.0.7:9999", "not a host"),
        (PORT, "9999 # 端口", "not a whole number"),
        (PORT, "70000", "above 65535"),
        (LOG_PATH, "/data/\u{fffd}", "not UTF-8"),
        (ENABLED, "false", "no executor is started"),
        (APP, "@project.artifactId@", "Maven"),
    ] {
        let error = read(&format!("{key}={value}")).err().unwrap();
        assert!(error.starts_with(key) && error.contains(cause), "{error}");
        assert!(!error.contains("secret"), "{error}");
    }
}

#[test]
fn an_escaped_emoji_in_another_key_does_no_harm() {
    assert_eq!(read("msg=\\uD83D\\uDE00\nxxl.job.executor.appname=\\u4E2D").unwrap().app, "中");
}

const YAML: &str = "\
info:
  version: @project.version@
spring:
  application: {name: shop}
  profiles:
    active: ${STAGE:dev}
    group: {live: 'prod,eu'}
xxl:
  job:
    access-token: 007   # 令牌
    admin:
      addresses:
        - http://a:8080
        - http://b:8080
    executor.app-name: ${spring.application.name}
    executor:
      ip:
      port: 9100
---
spring.config.activate.on-profile: dev | test
xxl.job.executor.port: 9101
---
spring:
  profiles: prod & !us
xxl.job.executor.port: 9102
";

#[test]
fn yaml_is_read_with_the_documents_and_files_of_its_active_profiles() {
    let saved_on_windows = format!("\u{feff}{}", YAML.replace('\n', "\r\n"));
    let files = [
        ("application.YML", saved_on_windows.as_bytes()),
        (
            "application-eu.properties",
            b"xxl.job.executor.appname=eu\n#---\nspring.profiles=dev\nxxl.job.executor.appname=no",
        ),
        ("application-us.yml", b"not: [read"),
    ];
    let dev = read_files(&files, environment).unwrap();
    assert_eq!(dev.admins, ["http://a:8080", "http://b:8080"]);
    assert_eq!((&*dev.app, &*dev.token, dev.listen.port()), ("shop", "007", 9101));
    let live = read_files(&files, |name| (name == "SPRING_PROFILES_ACTIVE").then(|| "live".into()))
        .unwrap();
    assert_eq!((&*live.app, live.listen.port()), ("eu", 9102));
}

#[test]
fn a_file_that_cannot_be_followed_says_why() {
    for (name, text, cause) in [
        ("application", YAML.to_owned(), "must end in .yml"),
        ("a.yaml", YAML.replace("${STAGE:dev}", "@stage@"), "SPRING_PROFILES_ACTIVE"),
        ("a.yaml", YAML.replace("dev | test", "(dev | test) & eu"), "brackets"),
        ("a.yaml", "xxl:\n  job: a\n port: b".into(), "line 3"),
    ] {
        let error = read_files(&[(name, text.as_bytes())], environment).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_address_of_a_kubernetes_service_is_no_port_and_a_wrong_variable_is_named() {
    let service = |name: &str| name.ends_with("_PORT").then(|| "tcp://10.96.0.7:9999".into());
    for port in ["9100", "${XXL_JOB_EXECUTOR_PORT:9100}", "${server.port}\nserver.port=9100"] {
        let text = format!("{REQUIRED}{PORT}={port}");
        assert_eq!(
            read_files(&[("a.properties", text.as_bytes())], service).unwrap().listen.port(),
            9100
        );
    }
    let wrong = |name: &str| name.ends_with("_PORT").then(|| "http".into());
    let error = read_files(&[("a.properties", REQUIRED.as_bytes())], wrong).err().unwrap();
    assert!(error.contains("the variable XXL_JOB_EXECUTOR_PORT"), "{error}");
}
