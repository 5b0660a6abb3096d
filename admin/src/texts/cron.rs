//! Why a cron expression is refused.

catalog! {
    not_cron(cause):
        "not a cron expression: {cause}",
        "cron 表达式无效：{cause}";
    bad_cron_field(field, text, cause):
        "in the {field} field {text}: {cause}",
        "“{field}”字段 {text} 有误：{cause}";
    cron_empty_item():
        "an empty list item; remove the extra ',' or the space by it",
        "列表中有空项；请删除多余的 ',' 或它旁边的空格";
    cron_number_missing(sign):
        "a number is missing after {sign}",
        "{sign} 后面缺少数字";
    cron_not_a_number(text, sign):
        "{text} after {sign} is not a number",
        "{sign} 后面的 {text} 不是数字";
    cron_open_range():
        "a range needs a value on each side of '-'",
        "范围的 '-' 两侧都要有值";
    cron_mixed_range():
        "a range mixes a name and a number; use two of one kind",
        "范围混用了名称和数字；两端请用同一种";
    cron_backward_range(last, first):
        "the range runs backwards; write {last}-{first}",
        "范围写反了；请写 {last}-{first}";
    cron_zero_step():
        "a step of zero never advances; remove \"/0\" or use 1 or more",
        "步长为零不会前进；请删除 \"/0\"，或使用 1 及以上";
    cron_step_too_large(text, limit):
        "the step {text} is above {limit}, and a step restarts at the end of its field; step the next larger field, or use a fixed rate",
        "步长 {text} 大于 {limit}，而步长到字段末尾会重新开始；请在更大的字段上设步长，或使用固定频率";
    cron_out_of_range(text, allowed):
        "{text} is out of range; use {allowed}",
        "{text} 超出范围；请使用 {allowed}";
    cron_misplaced_question_mark():
        "'?' can only be a whole day-of-month or weekday field; use '*'",
        "'?' 只能单独用于日或星期字段；请使用 '*'";
    cron_bad_value(text, allowed):
        "{text} is not a value here; use {allowed}",
        "这里不能写 {text}；请使用 {allowed}";
    cron_months():
        "1 to 12, or JAN to DEC",
        "1 到 12，或 JAN 到 DEC";
    cron_crontab_weekdays():
        "0 to 7 (both Sunday), or SUN to SAT",
        "0 到 7（两者都是周日），或 SUN 到 SAT";
    cron_quartz_weekdays():
        "1 (Sunday) to 7 (Saturday), or SUN to SAT",
        "1（周日）到 7（周六），或 SUN 到 SAT";
    cron_trailing_text(rest, value):
        "trailing text {rest} after {value}; remove it",
        "{value} 后面有多余的 {rest}；请删除";
    cron_too_long(limit):
        "it is longer than {limit} characters",
        "超过了 {limit} 个字符";
    cron_question_mark_in_crontab():
        "'?' belongs to Quartz expressions, which have 6 or 7 fields, and this has 5; add the missing field (seconds come first), or use '*' for a crontab line",
        "'?' 属于 Quartz 表达式，它有 6 或 7 个字段，而这里只有 5 个；请补上缺少的字段（秒在最前），或在 crontab 行里改用 '*'";
    cron_has_command(text):
        "{text} looks like the command of a crontab line; give only its five time fields",
        "{text} 看起来是 crontab 行里的命令；请只给出五个时间字段";
    cron_empty():
        "it is empty",
        "内容为空";
    cron_one_field(text):
        "{text} is a single field",
        "{text} 只有一个字段";
    cron_eighth_field(text):
        "{text} is an eighth field",
        "{text} 是第八个字段";
    cron_has_fields(text, count):
        "{text} has {count} fields",
        "{text} 有 {count} 个字段";
    cron_field_count(found):
        "{found}; write 6 fields with spaces between (second minute hour day-of-month month weekday), 7 with a year, or the 5 of a crontab",
        "{found}；请写 6 个以空格分隔的字段（秒 分 时 日 月 星期），带年份则为 7 个，或 crontab 的 5 个";
    cron_unknown_shorthand(text, names):
        "{text} is not a time; use one of {names}",
        "{text} 不是时间；请使用 {names} 之一";
    cron_no_day_field():
        "both day fields are '?'; make one of them '*'",
        "日和星期字段都是 '?'；请把其中一个改为 '*'";
    cron_both_day_fields(day):
        "the day-of-month field is also set, to {day}; make one of them '?'",
        "日字段也已设为 {day}；请把其中一个改为 '?'";
    cron_misplaced_w():
        "'W' must follow a single day, as in 15W or LW",
        "'W' 必须跟在单个日期之后，如 15W 或 LW";
    cron_bad_last_offset(digits):
        "{digits} after \"L-\" is out of range; use 0 to 30",
        "\"L-\" 后面的 {digits} 超出范围；请使用 0 到 30";
    cron_text_after_l(text):
        "trailing text {text} after 'L'; use L, L-3 or LW",
        "'L' 后面有多余的 {text}；请使用 L、L-3 或 LW";
    cron_needs_one_weekday(sign):
        "{sign} takes a single weekday and no list or range, as in FRIL or FRI#3",
        "{sign} 只能跟单个星期，不能是列表或范围，如 FRIL 或 FRI#3";
    cron_bad_week_number():
        "the number after '#' is out of range; use 1 to 5",
        "'#' 后面的数字超出范围；请使用 1 到 5";
    cron_use_weekday_names():
        "write names such as MON-FRI, or make the day-of-month '?' for Quartz's meaning",
        "请写 MON-FRI 这样的名称，或把日字段改为 '?' 以采用 Quartz 的含义";
    cron_two_meanings(quartz, spring):
        "{quartz} in Quartz and {spring} in Spring",
        "在 Quartz 中是{quartz}，在 Spring 中是{spring}";
    cron_different_days():
        "different days in Quartz (1 is Sunday) and Spring (1 is Monday)",
        "在 Quartz（1 是周日）和 Spring（1 是周一）中是不同的日子";
    cron_ambiguous_weekday(meanings, advice):
        "weekday numbers without ? mean {meanings}; {advice}",
        "没有 ? 时，星期的数字{meanings}；{advice}";
    cron_ambiguous_step(advice):
        "without ?, a '/' step needs a range, as the week starts on Sunday in Quartz and on Monday in Spring; {advice}",
        "没有 ? 时，'/' 步长需要带范围，因为 Quartz 的一周从周日开始，而 Spring 从周一开始；{advice}";
    cron_second():
        "second",
        "秒";
    cron_minute():
        "minute",
        "分";
    cron_hour():
        "hour",
        "小时";
    cron_day():
        "day-of-month",
        "日";
    cron_month():
        "month",
        "月";
    cron_weekday():
        "weekday",
        "星期";
    cron_year():
        "year",
        "年";
}
