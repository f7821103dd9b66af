//! Days and times in the reader's time zone.

use flow_core::team::Time;
use js_sys::Date;

const WEEKDAYS: &str = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday";
const MONTHS: &str = "January February March April May June July August September October November December";

pub fn date(at: Time) -> Date {
    Date::new(&(at as f64).into())
}

/// Such as "Today" or "Monday 4 January 2027".
pub fn day(at: Time) -> String {
    let written = |date: &Date| {
        let name = |names: &'static str, index: u32| names.split(' ').nth(index as usize).unwrap_or_default();
        let (weekday, month) = (name(WEEKDAYS, date.get_day()), name(MONTHS, date.get_month()));
        format!("{weekday} {} {month} {}", date.get_date(), date.get_full_year())
    };
    let now = Date::new_0();
    let yesterday =
        Date::new_with_year_month_day(now.get_full_year(), now.get_month() as i32, now.get_date() as i32 - 1);
    match written(&date(at)) {
        day if day == written(&now) => "Today".into(),
        day if day == written(&yesterday) => "Yesterday".into(),
        day => day,
    }
}

pub fn time_of_day(at: Time) -> String {
    let date = date(at);
    format!("{:02}:{:02}", date.get_hours(), date.get_minutes())
}

pub fn day_and_time(at: Time) -> String {
    format!("{} at {}", day(at), time_of_day(at))
}
