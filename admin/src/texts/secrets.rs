//! Secrets, jobs' variables, and the keys that encrypt.

catalog! {
    key_missing(key):
        "it is encrypted with the key {key}, which this admin does not have",
        "它是用密钥 {key} 加密的，而此调度中心没有这个密钥";
    sealed_is_damaged():
        "its encrypted form in the database is damaged",
        "它在数据库中的密文已损坏";
    cannot_encrypt(cause):
        "this cannot be stored, as the database is encrypted: {cause}. Set BELFRY_SECRET_KEY as on the other admins",
        "无法保存，因为数据库已加密：{cause}。请把 BELFRY_SECRET_KEY 设成与其他调度中心相同";
    key_needed(count, key):
        "Tokens, channels or secrets that cannot be read: {count}. They need the key {key}; add it to BELFRY_SECRET_KEY, or as a further line to the key file beside the database, keeping the keys that are there. If it is lost, set them anew",
        "有 {count} 个令牌、告警渠道或机密无法读取。它们需要密钥 {key}；请把它加入 BELFRY_SECRET_KEY，或另起一行追加到数据库旁的密钥文件中，并保留其中已有的密钥。如果密钥已丢失，请重新设置它们";
    keys_differ(own, other):
        "This admin's first key is {own}, and another's has lately been {other}. The key changes once all admins have the same first key",
        "此调度中心的第一个密钥是 {own}，另一个调度中心最近用的是 {other}。所有调度中心的第一个密钥相同后才会更换密钥";
    no_key():
        "not set",
        "未设置";
    key_named(key):
        "{key}",
        "{key}";
    secrets_need_key():
        "secrets need a key to encrypt them: start every admin with BELFRY_SECRET_KEY, made with `openssl rand -hex 32`",
        "机密需要密钥来加密：请为每个调度中心设置 BELFRY_SECRET_KEY，可用 `openssl rand -hex 32` 生成";
    key_not_agreed():
        "another admin has lately run without BELFRY_SECRET_KEY; secrets can be saved half a minute after all have it",
        "另一个调度中心最近在没有 BELFRY_SECRET_KEY 的情况下运行；全部设置后再过半分钟即可保存机密";
    token_unreadable(group, cause):
        "the token of group {group} cannot be read: {cause}",
        "无法读取分组 {group} 的令牌：{cause}";
    token_wrong_or_unreadable(refusal):
        "{refusal} (or this admin lacks the key to read it; see the admin's log)",
        "{refusal}（也可能是此调度中心缺少读取它的密钥；请查看调度中心的日志）";
    channel_unreadable(cause):
        "the channel's URL cannot be read: {cause}",
        "无法读取告警渠道的地址：{cause}";
    secret_unreadable(name, cause):
        "the secret {name} cannot be read: {cause}",
        "无法读取机密 {name}：{cause}";
    cannot_mask(cause):
        "the executor's words are withheld, as a secret that they may hold cannot be read: {cause}",
        "执行器的输出已隐藏，因为其中可能含有的机密无法读取：{cause}";
    no_such_secret(group, name):
        "group {group} has no secret {name}",
        "分组 {group} 没有机密 {name}";
    bad_secret_name(name, limit):
        "{name} cannot name a secret; use up to {limit} letters, digits, dots, dashes and underscores",
        "{name} 不能作为机密的名称；请使用最多 {limit} 个字母、汉字、数字、点、连字符或下划线";
    too_short_to_mask(limit):
        "is too short to be masked in logs; it needs {limit} characters besides quotes and backslashes",
        "太短，无法在日志中遮盖；除引号和反斜杠外至少需要 {limit} 个字符";
    secrets_at_limit(limit):
        "the group has {limit} secrets, which is the limit",
        "该分组已有 {limit} 个机密，达到上限";
    secret_exists(name):
        "the secret {name} has been set meanwhile, or was there already; to replace its value, enter the new one again",
        "机密 {name} 已存在或刚被别人设置；要替换它的值，请再输入一次";
    secret_in_use(jobs):
        "these jobs use it: {jobs}",
        "以下任务正在使用它：{jobs}";
    unknown_secret_format():
        "a secret's formats are json, shell and url",
        "机密可用的格式是 json、shell 和 url";
    secret_needs_quoting():
        "a command's params are split into words, so write ${{belfry.secret.NAME:shell}}, or :json in a list",
        "命令的参数会被拆分成多个词，请写成 ${{belfry.secret.NAME:shell}}，在列表中则用 :json";
    secret_only_when_saved():
        "only the saved job can use a secret, not params that are given for one run",
        "只有已保存的任务才能使用机密，为单次运行填写的参数不能";
    typed_params_outdated():
        "its params were typed for an earlier revision, and would now choose the program that gets the job's secrets; start a new run instead",
        "它的参数是为较早的版本填写的，现在却会决定由哪个程序获得任务的机密；请改为启动一次新的运行";
    secret_in_script():
        "its script names a secret, which is filled in only in env and params; set a variable to it",
        "脚本中引用了机密，但机密只会在环境变量和参数中填入；请用一个变量来传递";
    uses_secrets(names):
        "secrets: {names}",
        "机密：{names}";
    env_needs_native(group):
        "the job has env, which no executor of group {group} takes; use a current Belfry executor, or put the values into params",
        "任务设置了环境变量，但分组 {group} 没有执行器支持；请使用新版 Belfry 执行器，或把这些值放进参数";
    bad_variable_name(name):
        "{name} cannot name a variable; use ASCII letters, digits and underscores, and no digit first",
        "{name} 不能作为变量名；请使用英文字母、数字和下划线，且不以数字开头";
    bad_variable_line(line):
        "line {line} is not NAME=value, or has an unclosed quote",
        "第 {line} 行不是 名称=值 的形式，或引号没有闭合";
    bad_escape_in_line(line):
        "line {line} has a backslash that is no escape of JSON; in single quotes, backslashes stay as they are",
        "第 {line} 行的反斜杠不是 JSON 转义；改用单引号，反斜杠会原样保留";
    path_needs_single_quotes(line):
        "line {line} seems to hold a Windows path; put it in single quotes, so that its backslashes stay",
        "第 {line} 行似乎是 Windows 路径；请改用单引号，以保留其中的反斜杠";
    variable_is_reserved(name):
        "{name}: names that begin with BELFRY_ are Belfry's own",
        "{name}：以 BELFRY_ 开头的名称由 Belfry 保留";
    variable_given_twice(name):
        "{name} is given twice",
        "{name} 出现了两次";
    parents_only_in_params():
        "a parent's message can be used only in params",
        "上游任务的消息只能在参数中使用";
}
