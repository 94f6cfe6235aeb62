//! Units of measure, so that 3,450 metres can be held against 3 kilometres.

use crate::base::text::is_among;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Length,
    Area,
    Mass,
    Volume,
    Power,
    Time,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    pub measure: Measure,
    /// In its measure's first unit.
    pub size: f64,
    pub symbol: &'static str,
}

/// Each unit's names in the singular, its symbol first. Tons, pounds and gallons are left out, as their sizes vary.
const UNITS: [(Measure, f64, &str); 24] = [
    (Measure::Length, 1.0, "m metre meter"),
    (Measure::Length, 1e3, "km kilometre kilometer"),
    (Measure::Length, 1e-2, "cm centimetre centimeter"),
    (Measure::Length, 1e-3, "mm millimetre millimeter"),
    (Measure::Length, 1609.344, "miles mile"),
    (Measure::Length, 0.3048, "feet foot ft"),
    (Measure::Length, 0.0254, "inches inch"),
    (Measure::Area, 1.0, "hectares hectare ha"),
    (Measure::Area, 0.404_686, "acres acre"),
    (Measure::Mass, 1.0, "g gram gramme"),
    (Measure::Mass, 1e-3, "mg milligram"),
    (Measure::Mass, 1e3, "kg kilogram kilo"),
    (Measure::Mass, 1e6, "tonnes tonne"),
    (Measure::Volume, 1.0, "litres litre liter"),
    (Measure::Volume, 1e-3, "ml millilitre milliliter"),
    (Measure::Power, 1.0, "kW kilowatt"),
    (Measure::Power, 1e3, "MW megawatt"),
    (Measure::Power, 1e6, "GW gigawatt"),
    (Measure::Time, 1.0, "minutes minute min"),
    (Measure::Time, 60.0, "hours hour"),
    (Measure::Time, 1440.0, "days day"),
    (Measure::Time, 10_080.0, "weeks week"),
    (Measure::Time, 43_830.0, "months month"),
    (Measure::Time, 525_960.0, "years year"),
];

impl Unit {
    /// `word` is in lower case.
    pub fn named(word: &str) -> Option<Self> {
        let singular = word.strip_suffix('s').filter(|singular| singular.len() > 2).unwrap_or(word);
        let is_name = |names: &str| [word, singular].iter().any(|word| is_among(word, &names.to_lowercase()));
        let &(measure, size, names) = UNITS.iter().find(|(.., names)| is_name(names))?;
        Some(Self { measure, size, symbol: names.split(' ').next()? })
    }
}
