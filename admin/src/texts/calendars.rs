//! Calendars, their files, and the due times that they skip.

catalog! {
    unnamed_holiday():
        "a holiday",
        "假日";
    one_closed_time(time):
        "{time} is",
        "{time}";
    day_off():
        "a day off",
        "休息日";
    several_closed_times(count, first, last):
        "{count} due times from {first} to {last} are",
        "从 {first} 到 {last} 的 {count} 个计划时间";
    days_off():
        "days off",
        "休息日";
    skipped_for_day_off(times, days, calendar, names):
        "{times} on {days} in calendar {calendar}{names}",
        "{times}落在日历 {calendar} 的{days}{names}";
    skipped_for_blackout(times, calendar, names):
        "{times} in a blackout of calendar {calendar}{names}",
        "{times}落在日历 {calendar} 的禁止时段{names}";
    substitute_day_ruled_out(cause, day):
        "{cause}; the job's dates rule out {day} too",
        "{cause}；任务的起止日期也不包含 {day}";
    merged_into_working_day(cause, day):
        "{cause}, and merged into the job's times on {day}",
        "{cause}，已并入任务在 {day} 的触发";
    line_without_date():
        "it must start with a date that exists, year first, such as 2027-01-31",
        "必须以存在的日期开头，年份在最前，如 2027-01-31";
    bad_window():
        "write it as 2027-01-31 22:00..2027-02-01 02:00, sat,sun 02:00..04:00 or daily 02:00..04:00",
        "应写成 2027-01-31 22:00..2027-02-01 02:00、sat,sun 02:00..04:00 或 daily 02:00..04:00";
    partial_range():
        "give one date, or a range with two whole dates such as 2027-02-06..2027-02-12",
        "请给出一个日期，或两端都完整的范围，如 2027-02-06..2027-02-12";
    range_is_backwards():
        "it ends before it starts",
        "结束早于开始";
    not_a_date():
        "is not a date such as 2027-01-31",
        "不是有效的日期，应形如 2027-01-31";
    bad_calendar_name():
        "cannot start with . or _, or hold a /",
        "不能以 . 或 _ 开头，也不能含有 /";
    also_a_holiday(date):
        "{date} is also a holiday; remove it from one list",
        "{date} 同时也是假日；请从其中一个列表里删除";
    no_working_day():
        "is empty, so no day would be worked",
        "为空，这样就没有任何工作日";
    calendar_runs_out(name, last):
        "calendar {name} has no dates after {last}; from then on only its working week applies",
        "日历 {name} 没有 {last} 之后的日期；此后只按每周工作日计算";
    no_such_calendar(name):
        "there is no calendar {name}",
        "没有日历 {name}";
    second_date_in_line():
        "it holds a second date or time; give each its own line, write a range as 2027-02-06..2027-02-12, or put a mere remark in brackets",
        "含有第二个日期或时间；请每个单独一行，范围写成 2027-02-06..2027-02-12，或把备注放在括号里";
    too_many_lines(limit):
        "has more than {limit} lines",
        "超过了 {limit} 行";
    bad_line(number, line, cause):
        "line {number}, {line}: {cause}",
        "第 {number} 行 {line}：{cause}";
    too_many_days(limit):
        "covers more than {limit} days",
        "覆盖的天数超过 {limit} 天";
    too_many_occurrences(limit):
        "its events occur {limit} times or more",
        "其中的事件共发生 {limit} 次或更多";
    event_in_unknown_zone(name):
        "it is in the unknown zone {name}",
        "它使用了未知的时区 {name}";
    event_too_frequent(limit):
        "it occurs {limit} times or more",
        "它发生 {limit} 次或更多";
    title_not_utf8():
        "its title is not UTF-8; save the file in that encoding",
        "它的标题不是 UTF-8；请以该编码保存文件";
        event_without_start():
        "it has no DTSTART",
        "它没有开始时间（DTSTART）";
    range_exception():
        "cannot read an exception for a RANGE of occurrences",
        "无法读取针对一段重复（RANGE）的例外";
    bad_event_property(name):
        "cannot read its {name}",
        "无法读取它的 {name}";
    no_usable_event(title, cause):
        "none of its events can be used; as for {title}, {cause}",
        "其中没有可用的事件；以 {title} 为例，{cause}";
    no_event_in_years(first, last):
        "it has no event from {first} to {last}",
        "其中没有 {first} 到 {last} 年的事件";
    events_cover_too_much(limit, title):
        "its events cover {limit} days or more, up to {title}",
        "到 {title} 为止，其中的事件已覆盖 {limit} 天或更多";
    too_many_mib(limit):
        "is larger than {limit} MiB",
        "超过了 {limit} MiB";
    file_not_utf8():
        "is not UTF-8; save it in that encoding",
        "不是 UTF-8；请以该编码保存";
    ical_cut_short():
        "is not a whole iCalendar file, which ends with END:VCALENDAR",
        "不是完整的 iCalendar 文件，结尾应为 END:VCALENDAR";
    bad_ical_line(line):
        "{line} is not a line of iCalendar",
        "{line} 不是有效的 iCalendar 行";
    ical_unpaired():
        "its BEGIN and END lines do not pair up",
        "其中的 BEGIN 行和 END 行不配对";
    calendar_exists(name):
        "there is already a calendar {name}",
        "已有名为 {name} 的日历";
    calendars_at_limit(limit):
        "there are already {limit} calendars, which is the limit",
        "已有 {limit} 个日历，达到上限";
    calendar_name_is_fixed():
        "cannot be changed, as jobs refer to it",
        "不能修改，因为有任务引用它";
    calendar_changed_meanwhile():
        "the calendar was changed meanwhile; send the file again",
        "日历刚被修改过；请重新发送文件";
    not_ical():
        "cannot be read as iCalendar",
        "无法按 iCalendar 读取";
    calendar_in_use(jobs):
        "the calendar is used by {jobs}",
        "该日历正被 {jobs} 使用";
    line_changed(field, sign, line):
        "{field}: {sign} {line}",
        "{field}：{sign} {line}";
}
