//! From a drawing to its forms. Each is fitted to the land that the ones before it have left.

use super::form::{Form, Kind};
use super::inset;
use super::lake::Lake;
use super::river::{River, rounded};
use super::streams::Streams;
use super::survey::{CELL, Survey};
use super::{crest, curve, gathering, remnants};
use crate::base::drawing::{Coast, Drawing, DrawingError, DrawnItem, Figure};
use crate::base::eroded::network::BROOK;
use crate::base::eroded::source::Source;
use crate::base::eroded::valley::distance;
use crate::base::water::RiverPoint;
use crate::position::Point;
use crate::toolbox::math;

/// The metres over which new land meets the sea floor, and a new sea the land.
const COAST_SPREAD: [f32; 2] = [420.0, 220.0];

/// The metres of land that are made round a river or a lake that would lie in the sea.
const HINTERLAND: f32 = 330.0;

type Checked<T> = Result<T, Box<DrawingError>>;

/// Adds a drawing's forms to a survey, and gives the natural rivers round them.
pub(super) fn plan(drawing: &Drawing, survey: &mut Survey, datum: f32) -> Checked<Streams> {
    let sea = survey.setting.sea;
    for (index, coast) in drawing.coasts.iter().enumerate().filter(|_| sea.is_finite()) {
        if !is_so_already(coast, survey) {
            let (kind, spread) =
                ([Kind::Land, Kind::Sea][usize::from(coast.is_sea)], COAST_SPREAD[usize::from(coast.is_sea)]);
            survey.add(Form::of_figure(kind, DrawnItem::Coast(index), &coast.figure, spread));
        }
    }
    if matches!(survey.natural.source, Source::Continents(_)) && sea.is_finite() {
        shores(drawing, survey);
    }
    for (index, range) in drawing.ranges.iter().enumerate() {
        survey.add(crest::ridge(index, range, survey.setting.seed, datum));
    }
    for (index, figure) in drawing.dry.iter().enumerate() {
        survey.add(Form::of_figure(Kind::Dry, DrawnItem::Dry(index), figure, 1.0));
    }
    let loose_ends = waters(drawing, survey)?;
    refuse_lost_points(drawing, survey, datum)?;

    let mut streams = Streams::near(survey, inset::margin);
    remnants::dry_scraps(&mut streams, survey);
    let cut_short = streams.loose_ends();
    survey.look_again();
    loose_ends.iter().for_each(|end| survey.divert(&mut streams, end, true));
    cut_short.iter().for_each(|end| survey.divert(&mut streams, end, false));
    remnants::narrow(&mut streams, survey);
    gathering::widen(&mut streams, survey);
    Ok(streams)
}

/// Makes land for each lake, and for each river up to its last point, wherever this seed has put the sea.
fn shores(drawing: &Drawing, survey: &mut Survey) {
    let add = |survey: &mut Survey, item: DrawnItem, figure: &Figure, wider: f32| {
        let mut form = Form::of_figure(Kind::Land, item, figure, COAST_SPREAD[0]);
        form.stations.iter_mut().for_each(|it| it.half += wider);
        survey.add(Form::new(form.kind, form.item, form.stations, form.is_closed));
    };
    for (index, lake) in drawing.lakes.iter().enumerate() {
        if survey.ground(lake.figure.parts().0).iter().any(|&height| height < survey.setting.sea) {
            add(survey, DrawnItem::Lake(index), &lake.figure, HINTERLAND);
        }
    }
    for (index, river) in drawing.rivers.iter().enumerate() {
        let places = curve::through(&river.points, false, 100.0, survey.setting.seed, 100.0);
        let (mouth, mut line) =
            (river.points[river.points.len() - 1], Vec::from_iter(places.iter().map(|it| it.point)));
        line.truncate(line.iter().rposition(|&it| distance(it, mouth) > 1.5 * HINTERLAND).map_or(1, |last| last + 1));
        if survey.ground(&line).iter().any(|&height| height < survey.setting.sea) {
            add(survey, DrawnItem::River(index), &Figure::Stroke(line, 0.0), HINTERLAND);
        }
    }
}

/// Whether an area is land, or sea, with no form to make it so.
fn is_so_already(coast: &Coast, survey: &Survey) -> bool {
    const SAMPLES: usize = 32;
    let [low, high] = coast.figure.bounds();
    let [x, z] = high.relative_to(low).map(|side| side / (SAMPLES - 1) as f32);
    let places = (0..SAMPLES * SAMPLES).map(|n| low.offset(x * (n % SAMPLES) as f32, z * (n / SAMPLES) as f32));
    let pitch = math::max(math::max(x, z), CELL);
    let places = Vec::from_iter(places.filter(|&place| coast.figure.distance(place) < pitch));
    let heights = survey.along(&places, pitch, |land| land.ground);
    heights.iter().map(|height| height - survey.setting.sea).all(|it| if coast.is_sea { it < -2.5 } else { it > 2.5 })
}

/// Adds the lakes and the rivers, and gives the ends that are yet to be joined to other water.
fn waters(drawing: &Drawing, survey: &mut Survey) -> Checked<Vec<Vec<RiverPoint>>> {
    let is_given = matches!(survey.natural.source, Source::Given(_));
    let mut lakes = Vec::new();
    for (index, drawn) in drawing.lakes.iter().enumerate() {
        let lake = Lake::new(index, drawn, survey)?;
        refuse_misplaced(&lake, &lakes, survey, is_given)?;
        lakes.push(lake);
    }
    let rivers = drawing.rivers.iter().enumerate().map(|(index, it)| River::new(index, it, &lakes, survey, is_given));
    let mut rivers = rivers.collect::<Checked<Vec<River>>>()?;
    for river in rivers.iter().chain(&rivers) {
        river.settle(&mut lakes);
    }
    lakes.iter().for_each(|lake| survey.add(lake.form()));

    let is_drained = |index: usize| {
        let leaves = |river: &River| river.lakes.contains(&Some(index)) && river.lakes.last() != Some(&Some(index));
        rivers.iter().any(leaves)
    };
    let half = 1.3 * BROOK * survey.natural.waterways.size;
    let undrained = lakes.iter().enumerate().filter(|&(index, _)| !is_drained(index));
    let outlets = Vec::from_iter(undrained.map(|(index, lake)| River::outlet(index, lake, half)));
    let (mut outlets, mut loose_ends) = (outlets.into_iter(), Vec::new());
    // A river comes after the one that it ends in.
    let is_free =
        |rivers: &[River], n: usize| !(0..rivers.len()).any(|other| other != n && rivers[n].ends_in(&rivers[other]));
    while let Some(river) = match (0..rivers.len()).find(|&n| is_free(&rivers, n)) {
        _ if rivers.is_empty() => outlets.next(),
        free => Some(rivers.remove(free.unwrap_or(0))),
    } {
        let (form, loose_end) = river.fit(&lakes, survey, is_given)?;
        loose_ends.extend(loose_end);
        survey.add(form);
    }
    Ok(loose_ends)
}

fn refuse_misplaced(lake: &Lake, earlier: &[Lake], survey: &Survey, is_given: bool) -> Checked<()> {
    let middle = lake.middle();
    if is_given && survey.ground(&[middle])[0] < survey.setting.sea {
        return Err(DrawingError::new(lake.item, "at", "lies in the sea".into(), "move it onto land"));
    }
    for other in earlier {
        let (bounds, own) = (other.shore.bounds(), lake.shore.bounds());
        let is_near = |point: &Point| other.distance(bounds, *point) < 40.0;
        if lake.shore.parts().0.iter().any(is_near) || lake.distance(own, other.shore.parts().0[0]) < 0.0 {
            let help = "keep 40 m between their shores, or draw one `outline` round both";
            return Err(DrawingError::new(lake.item, "at", format!("touches {}", other.item), help).with(other.item));
        }
    }
    Ok(())
}

/// Refuses whatever takes a peak or a pass away from its height.
fn refuse_lost_points(drawing: &Drawing, survey: &Survey, datum: f32) -> Checked<()> {
    for (index, range) in drawing.ranges.iter().enumerate() {
        let item = DrawnItem::Range(index);
        let ground = survey.ground(&Vec::from_iter(range.points.iter().map(|it| it.0)));
        for (n, (&(point, height), got)) in range.points.iter().zip(ground).enumerate() {
            if (got - height).abs() <= math::max(0.035 * (height - datum).abs(), 1.5) {
                continue;
            }
            let nearness = |form: &Form| {
                let share = |it: &super::form::Station| (distance(it.point, point) - it.half) / it.spread;
                form.stations.iter().map(share).fold(f32::MAX, math::min)
            };
            let others =
                survey.forms.iter().filter(|it| it.item != Some(item) && (it.is_water() || it.kind == Kind::Ridge));
            let other = others
                .min_by(|a, b| nearness(a).total_cmp(&nearness(b)))
                .filter(|it| nearness(it) < 1.4 || it.is_closed);
            let cause = other.and_then(|form| form.item);
            let by = cause.map_or("the rest of the range".into(), |it| it.to_string());
            let what = format!("has a point of {height} m at {}, which {by} takes to {got:.0} m", rounded(point));
            let error = DrawingError::new(item, "points", what, "move the two apart, or change that point's `height`");
            return Err(cause.into_iter().fold(error.at(n), DrawingError::with));
        }
    }
    Ok(())
}
