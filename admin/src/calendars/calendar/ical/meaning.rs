//! Whether an event is a day off, a make-up working day or neither, by all that it says.

use calcard::icalendar::{ICalendarComponent, ICalendarStatus};

use super::text::text_of;
use super::{Doubt, Kind};

/// In Apple's regional calendars, which also list festivals that are worked.
const APPLE_MARK: &str = "X-APPLE-SPECIAL-DAY";

// A sign with a space at an end matches only at that end of a word. Those of an earlier list
// hide those of a later one that they contain.
const OBSERVED: &[&str] = &[
    " observance",
    " not a public holiday",
    " not a holiday",
    "不放假",
    "сокращен",
    "сокращён",
    "предпраздничн",
    " half day",
];
const OFF: &[&str] = &[
    "不上班",
    "不用上班",
    "无需上班",
    "不补班",
    "不補班",
    "非工作日",
    "放假",
    "休假",
    "补假",
    "補假",
    "休息",
    "休日",
    "휴일",
    " 休 ",
    " 假 ",
    " nonwork",
    " non work",
    " no work",
    " not working",
    " not a work",
    " closed ",
    " day off ",
    " days off ",
    "нерабоч",
    "pihenőnap",
    "arbeitsfrei",
];
const MAKE_UP: &[&str] = &[
    "补班",
    "補班",
    "调班",
    "上班 补",
    "補行上班",
    "调休上班",
    " 班 ",
    " working saturday",
    " working sunday",
    " working weekend",
    " make up saturday",
    " make up sunday",
    " make up work",
    " makeup work",
    " compensatory work",
    "рабочая суббота",
    "рабочее воскресенье",
];
const WORK: &[&str] = &[
    "上班",
    "工作日",
    "出勤",
    "근무",
    " working day",
    " workday",
    " work day",
    " make up ",
    " makeup ",
    "рабочий день",
    "munkanap",
    "arbeitstag",
    "làm bù",
];
/// Often only the name of the occasion, as in "make-up day for the holiday".
const HOLIDAY: &[&str] = &[
    "假",
    "祝日",
    "holiday",
    "vacation",
    "выходн",
    "праздн",
    "feiertag",
    "férié",
    "feriado",
    "festivo",
];
/// Of the 24, only 清明 is a holiday.
const SOLAR_TERMS: &str = "立春 雨水 惊蛰 驚蟄 春分 谷雨 穀雨 立夏 小满 小滿 芒种 芒種 夏至 小暑 大暑 \
    立秋 处暑 處暑 白露 秋分 寒露 霜降 立冬 小雪 大雪 冬至 小寒 大寒";

/// What one text says.
#[derive(Clone, Copy)]
struct Signs {
    observed: bool,
    off: bool,
    make_up: bool,
    work: bool,
    holiday: bool,
}

impl Signs {
    fn of(text: &str) -> Self {
        let text = text.to_lowercase();
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let mut text = format!(" {} ", Vec::from_iter(words).join(" "));
        let [observed, off, make_up, work, holiday] =
            [OBSERVED, OFF, MAKE_UP, WORK, HOLIDAY].map(|signs| {
                let found: Vec<_> = signs.iter().filter(|sign| text.contains(*sign)).collect();
                found.iter().for_each(|sign| text = text.replace(*sign, " | "));
                !found.is_empty()
            });
        Self { observed, off, make_up, work, holiday }
    }

    fn says_work(self) -> bool {
        self.make_up || self.work
    }

    fn says_off(self) -> bool {
        self.off || self.holiday
    }
}

/// What an event says, wherever it falls.
#[derive(Clone, Copy)]
pub struct Statement {
    /// Given outright, by a property meant for that.
    declared: Option<Kind>,
    title: Signs,
    /// Its categories and its description.
    details: Signs,
    is_mere_festival: bool,
}

/// Where an occurrence falls.
#[derive(Clone, Copy)]
pub struct Setting {
    pub is_whole_days: bool,
    /// None of its days is in the calendar's working week.
    pub is_on_days_off: bool,
    /// The file declares other events to be days off.
    pub others_are_declared: bool,
}

impl Statement {
    pub fn of(event: &ICalendarComponent) -> Self {
        let (title, description) = (text_of(event, "SUMMARY"), text_of(event, "DESCRIPTION"));
        // Later paragraphs are mostly about the whole calendar, such as "holidays and make-up days".
        let about_event = description.split("\n\n").next().unwrap_or_default();
        let details = Signs::of(&format!("{} | {about_event}", text_of(event, "CATEGORIES")));
        // Google's holiday calendars say, in their language, where its settings hide such days.
        let is_hideable =
            description.lines().skip(1).any(|line| line.contains("Google") && line.contains('>'));
        let is_solar_term = SOLAR_TERMS.split(' ').any(|term| term == title);
        Self {
            declared: match text_of(event, APPLE_MARK).as_str() {
                _ if event.status() == Some(&ICalendarStatus::Cancelled) => Some(Kind::Nothing),
                "ALTERNATE-WORKDAY" => Some(Kind::WorkingDay),
                "WORK-HOLIDAY" => Some(Kind::Holiday),
                _ => None,
            },
            title: Signs::of(&title),
            details,
            is_mere_festival: is_hideable
                || description.starts_with("Observance")
                || is_solar_term && !details.says_off(),
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.declared == Some(Kind::Nothing)
    }

    pub fn is_declared_off(&self) -> bool {
        self.declared == Some(Kind::Holiday)
    }

    /// Whether it says in so many words that nobody works.
    pub fn says_off(&self) -> bool {
        self.is_declared_off() || self.title.says_off() || self.details.says_off()
    }

    pub fn meaning(&self, setting: Setting) -> (Kind, Option<Doubt>) {
        let Self { title, details, .. } = *self;
        let Setting { is_whole_days, is_on_days_off, others_are_declared } = setting;
        let on_working_day = (!is_on_days_off).then_some(Doubt::WorkedAnyway);
        if let Some(kind) = self.declared {
            (kind, None)
        } else if title.says_work() && (title.off || title.holiday && !title.make_up) {
            // Nobody makes up for a holiday on a day that is worked anyway.
            let kind = if is_on_days_off && !title.off { Kind::WorkingDay } else { Kind::Holiday };
            (kind, Some(Doubt::SaysBoth))
        } else if title.says_work() {
            (Kind::WorkingDay, on_working_day)
        } else if title.observed || self.is_mere_festival && !title.off {
            (Kind::Nothing, None)
        } else if !title.says_off() && is_on_days_off && details.says_work() && !details.off {
            (Kind::WorkingDay, Some(Doubt::OnlyInDetails))
        } else if others_are_declared && !title.off {
            (Kind::Nothing, None)
        } else if !is_whole_days {
            (Kind::Blackout, title.says_off().then_some(Doubt::PartOfDay))
        } else if !title.says_off() && (details.observed || details.says_work() && !details.off) {
            (Kind::Holiday, Some(Doubt::SaysBoth))
        } else {
            (Kind::Holiday, None)
        }
    }
}
