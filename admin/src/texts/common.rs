//! Refusals of input, and the pieces from which longer texts are joined.

catalog! {
    about(subject, cause):
        "{subject}: {cause}",
        "{subject}：{cause}";
    required():
        "is required",
        "是必填项";
    changed(field, before, after):
        "{field}: {before} → {after}",
        "{field}：{before} → {after}";
    too_many_entries(limit):
        "has more than {limit} entries",
        "超过了 {limit} 项";
    too_long(limit):
        "is longer than {limit} characters",
        "超过了 {limit} 个字符";
    not_one_line():
        "must be one line, without tabs or control characters",
        "必须是一行，且不含制表符或控制字符";
    too_many_kib(limit):
        "is larger than {limit} KiB",
        "超过了 {limit} KiB";
    contains_nul():
        "contains a NUL character",
        "含有 NUL 字符";
    out_of_range(min, max):
        "must be from {min} to {max}",
        "必须在 {min} 到 {max} 之间";
    offset_needed(cause):
        "needs an offset such as +08:00, {cause}",
        "需要带上时区偏移（如 +08:00），{cause}";
    not_a_time(text):
        "{text} is not a time such as 2027-01-31, 2027-01-31 14:30 or 2027-01-31T14:30:00Z; the year comes first, and the day must exist",
        "{text} 不是有效的时间，应形如 2027-01-31、2027-01-31 14:30 或 2027-01-31T14:30:00Z；年份在最前，且日期必须存在";
    unknown_zone(name):
        "{name} is not a time zone; use an IANA name such as Asia/Shanghai or UTC",
        "{name} 不是时区；请使用 IANA 名称，如 Asia/Shanghai 或 UTC";
    no_default_zone():
        "as this admin cannot tell its host's time zone; give one, or start the admin with --default-zone",
        "因为本调度中心无法确定所在主机的时区；也可以用 --default-zone 启动调度中心";
    zone_required(cause):
        "is required, {cause}",
        "是必填项，{cause}";
    with_cause(finding, cause):
        "{finding}: {cause}",
        "{finding}：{cause}";
    from_to(min, max):
        "{min} to {max}",
        "{min} 到 {max}";
    until(time):
        "until {time}",
        "直到 {time}";
    bad_page_size(limit):
        "must be from 1 to {limit}",
        "必须在 1 到 {limit} 之间";
    and_more(names, count):
        "{names} and {count} more",
        "{names} 及另外 {count} 个";
    list(first, rest):
        "{first}, {rest}",
        "{first}、{rest}";
    in_brackets(text):
        " ({text})",
        "（{text}）";
    with_detail(text, detail):
        "{text} ({detail})",
        "{text}（{detail}）";
    joined(first, second):
        "{first} {second}",
        "{first} {second}";
    invalid(field, cause):
        "{field}: {cause}",
        "{field}：{cause}";
    malformed(cause):
        "{cause}",
        "{cause}";
    not_one_of(text, words):
        "{text} is not one of {words}",
        "{text} 不是以下之一：{words}";
    not_a_number():
        "must be a whole number",
        "必须是整数";
    not_true_or_false():
        "must be true or false",
        "必须是 true 或 false";
    not_a_mail_address(text):
        "{text} is not a mail address; write each as name@example.com",
        "{text} 不是邮件地址；每个地址应形如 name@example.com";
        not_a_choice(text):
        "{text} is not one of the choices",
        "{text} 不在可选项之中";
    stale():
        "it has been changed since you read it; read it again",
        "它在你读取之后已被修改；请重新读取";
    stale_form():
        "someone else has just saved this; save again to see how",
        "刚有别人保存过；再保存一次可查看差异";
    throttled():
        "too many attempts to sign in; wait a minute",
        "登录尝试过多；请等一分钟";
    database_failed():
        "the database failed",
        "数据库出错";
    internal_error(cause):
        "{cause}",
        "内部错误：{cause}";
    not_ready(cause):
        "{cause}",
        "{cause}";
    monday():
        "Monday",
        "周一";
    tuesday():
        "Tuesday",
        "周二";
    wednesday():
        "Wednesday",
        "周三";
    thursday():
        "Thursday",
        "周四";
    friday():
        "Friday",
        "周五";
    saturday():
        "Saturday",
        "周六";
    sunday():
        "Sunday",
        "周日";
    instant(rfc3339):
        "{rfc3339}",
        "{rfc3339}";
    field_value(field, value):
        "{field}: {value}",
        "{field}：{value}";
    address_not_understood():
        "this address or form is not one that the console makes",
        "无法识别这个地址或表单";
}
