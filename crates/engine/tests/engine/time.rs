use fastrand::Rng;
use pacemaker_cib::time::*;

fn utc(text: &str) -> Instant {
    parse_time(text, &TimeZone::default()).unwrap()
}

fn zone(text: &str) -> TimeZone {
    TimeZone::parse(text).unwrap()
}

#[test]
fn every_spelling_of_an_instant_agrees() {
    let spellings = [
        "2025-03-01 09:30:00", "2025-03-01T09:30Z", "20250301T093000Z", "2025-060 09:30:00.25",
        "2025-W09-6 10:30:00 +01:00", "2025-03-01T04:00:00-0530", "2025-02-28 24:00:00 -09:30",
        "2025-03-01 09:30:00 CET",
    ];
    for text in spellings {
        assert_eq!(utc(text), Instant(1_740_821_400), "{text}");
    }
    assert_eq!(utc("epoch"), Instant(0));
}

#[test]
fn impossible_dates_are_refused() {
    for text in ["", "2025-02-29", "2025-13-01", "2025-366", "2025-W53-1", "2025-03-01 24:00:01", "03/01/2025", "09:30"]
    {
        assert!(parse_time(text, &TimeZone::default()).is_err(), "{text}");
    }
}

#[test]
fn formatting_and_parsing_are_inverse() {
    let mut dice = Rng::with_seed(3);
    for zone in ["UTC", "Europe/Dublin", "Australia/Lord_Howe", "-03:30"].map(zone).iter().cycle().take(2000) {
        let instant = Instant(dice.usize(..200_000) as i64 * 98_765 - 5_000_000_000);
        assert_eq!(parse_time(&zone.format(instant), zone), Ok(instant));
    }
}

#[test]
fn iso_weeks_cross_the_new_year() {
    let week = |text| Civil::from_seconds(utc(text).0).iso_week();
    assert_eq!(["2021-01-03", "2024-12-30", "2026-12-31"].map(week), [(2020, 53), (2025, 1), (2026, 53)]);
}

#[test]
fn clocks_change_in_both_hemispheres() {
    let next = |name| zone(name).next_switch(utc("2025-03-01")).unwrap();
    assert_eq!(next("europe/berlin"), utc("2025-03-30 01:00:00"));
    assert_eq!(next("CET-1CEST,M3.5.0,M10.5.0/3"), utc("2025-03-30 01:00:00"));
    assert_eq!(next("EST5EDT"), utc("2025-03-09 07:00:00"));
    assert_eq!(next("Australia/Sydney"), utc("2025-04-05 16:00:00"));
    assert_eq!(zone("Australia/Sydney").offset_at(utc("2025-01-01")), 11 * HOUR);
    assert_eq!(zone("Asia/Kolkata").next_switch(utc("2025-01-01")), None);
}

#[test]
fn a_named_zone_knows_its_history() {
    let hours = |name, time| zone(name).offset_at(utc(time)) / HOUR;
    assert_eq!([hours("Europe/Moscow", "2012-01-15"), hours("Europe/Moscow", "2016-01-15")], [4, 3]);
    assert_eq!([hours("US/Eastern", "2006-03-20"), hours("US/Eastern", "2007-03-20")], [-5, -4]);
    assert_eq!([hours("Africa/Casablanca", "2024-03-25"), hours("Africa/Casablanca", "2024-06-01")], [0, 1]);
}

#[test]
fn a_zone_may_be_a_name_an_offset_or_a_rule() {
    let cases = [("z", 0), ("utc", 0), ("Etc/Zulu", 0), ("Etc/GMT+2", -2), ("-02", -2), ("+0900", 9), ("JST-9", 9)];
    for (text, hours) in cases.into_iter().chain([("<+03>-3", 3), ("CET-1CEST", 2), ("GMT0BST,M3.5.0/1,M10.5.0", 1)]) {
        assert_eq!(zone(text).offset_at(utc("2025-07-01")), hours * HOUR, "{text}");
    }
}

#[test]
fn a_repeated_time_is_the_first_and_a_skipped_one_moves_forward() {
    let in_berlin = |text| parse_time(text, &zone("Europe/Berlin")).unwrap();
    assert_eq!(in_berlin("2025-10-26 02:30"), utc("2025-10-26 00:30"));
    assert_eq!(in_berlin("2025-03-30 02:30"), utc("2025-03-30 01:30"));
}

#[test]
fn the_calendar_goes_on_past_the_year_9999() {
    assert_eq!(utc("10000-01-01"), utc("9999-12-31").plus(DAY));
    assert_eq!(utc("2147483600-02-29 12:00").to_string(), "2147483600-02-29 12:00:00Z");
    assert_eq!(parse_time("12000-01-01 01:00", &zone("Europe/Berlin")), Ok(utc("12000-01-01")));
}

#[test]
fn an_ambiguous_or_unknown_zone_is_refused() {
    assert!(TimeZone::parse("UTC+2").unwrap_err().to_string().contains("ambiguous"));
    for text in ["Europe/Atlantis", "Etc/Unknown", "Europe", "../zoneinfo/UTC", "+25:00", ""] {
        assert!(TimeZone::parse(text).is_err(), "{text}");
    }
}

#[test]
fn a_rule_takes_a_bare_date_as_utc_and_a_bare_time_at_the_present_offset() {
    let winter = Clock::parse("2025-01-15 12:00", Some(zone("Europe/Berlin"))).unwrap();
    let resolve = |text| WrittenTime::parse(text).unwrap().resolve(&winter);
    assert_eq!(resolve("2025-07-01"), utc("2025-07-01 00:00"));
    assert_eq!(resolve("2025-07-01 12:00"), utc("2025-07-01 11:00"));
    assert_eq!(resolve("18:00"), utc("2025-01-15 17:00"));
}

#[test]
fn the_offset_of_a_given_time_stands_in_for_the_zone() {
    let hour = |zone| Clock::parse("2025-01-15 12:00 +05:00", zone).unwrap().local().second_of_day() / HOUR;
    assert_eq!((hour(None), hour(Some(TimeZone::default()))), (12, 7));
}

#[test]
fn months_keep_the_day_if_they_can_and_years_the_day_of_the_year() {
    let after = |start, length| {
        WrittenTime::parse(start).unwrap().resolve_plus(Duration::parse(length).unwrap(), &Clock::default())
    };
    assert_eq!(after("2025-01-31", "P1M"), utc("2025-02-28"));
    assert_eq!(after("2024-02-29", "P13M"), utc("2025-03-29"));
    assert_eq!(after("2025-01-31", "P-11M"), utc("2024-02-29"));
    assert_eq!(after("2023-03-01", "P1Y"), utc("2024-02-29"));
    assert_eq!(after("2025-01-31", "P1WT1H1M"), utc("2025-02-07 01:01"));
}

#[test]
fn lengths_of_time_have_two_units() {
    assert_eq!(
        [0, 61, -7200, 90_061].map(describe_seconds),
        ["0 seconds", "1 minute 1 second", "2 hours", "1 day 1 hour"]
    );
}
