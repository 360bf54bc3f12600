//! What previews show.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use seamkit_contract::prelude::*;
use seamkit_contract::{Base, BaseSettings, Brush, ChunkPos, Edit, Pitch, Recipe};
use seamkit_preview::{Preview, PreviewError, View};
use seamkit_raster::Picture;
use seamkit_world::{Extent, Placement, Shading, World};

const RED: Colour = rgb(0xd02020);
const GREEN: Colour = rgb(0x20d020);
const WHITE: Colour = rgb(0xc0c0c0);

/// Ground of one colour, with a tower of this height from 28 m inside the outline.
struct Plain(Colour, f32);

impl Kit for Plain {
    fn describe(&self) -> Description {
        Description::new("plain", "One colour").reach(60.0, 0.0)
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        let height = self.1;
        vec![Feature::new("tower", move |patch| patch.outline_distance().ramp(24.0, 28.0) * height)]
    }

    fn paint(&self, _: &Knobs, _: &Ground) -> Paint {
        Paint::new(Surface::Rock, self.0)
    }
}

fn block(kit: Plain, x: i32, z: i32, size: u32) -> Placement {
    Placement::new(Recipe::new(kit).unwrap(), Extent::new(ChunkPos::new(x, z), [size; 2]), Pitch::Two)
}

/// A world whose sea, if it has one, lies so many metres above the ground in the middle of the first block.
fn world(flood: Option<f32>, blocks: Vec<Placement>) -> World {
    let mut settings = BaseSettings::new(3);
    settings.rivers = seamkit_contract::Rivers::NONE;
    let ground: f32 = Base::from_seed(3).height_at(blocks[0].extent.at.centre()).to_num();
    settings.sea_level = flood.map(|metres| ground + metres);
    World::from_blocks(Base::new(settings).unwrap(), blocks).unwrap()
}

/// Red in the north-west, green in the north-east, white in the south-west, and nothing in the south-east.
fn three_colours(x: i32, z: i32) -> World {
    let blocks = [(RED, 0, 0), (GREEN, 1, 0), (WHITE, 0, 1)];
    world(None, blocks.map(|(colour, dx, dz)| block(Plain(colour, 0.0), x + dx, z + dz, 1)).into())
}

fn small(view: View) -> Preview {
    let mut preview = Preview::new(view);
    (preview.width, preview.height) = (Some(128), Some(128));
    preview
}

fn render(preview: &Preview, world: &World) -> Picture {
    preview.render(world, &|| {}).unwrap()
}

/// The pixel at these shares of the width and the height.
fn at(picture: &Picture, x: f32, y: f32) -> [i32; 3] {
    let (x, y) = ((x * picture.width() as f32) as u32, (y * picture.height() as f32) as u32);
    picture.pixels()[(y * picture.width() + x) as usize].map(i32::from)
}

/// The channel that outshines both of the others.
fn hue([r, g, b]: [i32; 3]) -> &'static str {
    let leads = [("red", r - g.max(b)), ("green", g - r.max(b)), ("blue", b - r.max(g))];
    leads.into_iter().find(|(_, lead)| *lead > 35).map_or("none", |(name, _)| name)
}

#[test]
fn a_map_has_north_up_and_east_on_the_right_however_far_out() {
    for (x, z) in [(0, 0), (ChunkPos::LIMIT - 1, -ChunkPos::LIMIT)] {
        let map = render(&small(View::Map), &three_colours(x, z));
        assert_eq!(
            [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75)].map(|(x, y)| hue(at(&map, x, y))),
            ["red", "green", "none"]
        );
    }
}

#[test]
fn a_map_has_the_worlds_proportions() {
    let wide = world(None, vec![block(Plain(RED, 0.0), 0, 0, 1), block(Plain(RED, 0.0), 3, 0, 1)]);
    let map = render(&small(View::Map), &wide);
    assert_eq!((map.width(), map.height()), (128, 32));
}

#[test]
fn the_camera_faces_its_azimuth() {
    let world = three_colours(0, 0);
    for (azimuth, x, y) in [(0.0, 0.7, 0.35), (90.0, 0.3, 0.35), (180.0, 0.3, 0.65), (-90.0, 0.7, 0.65)] {
        let mut preview = small(View::Oblique);
        (preview.azimuth, preview.tilt) = (azimuth, 70.0);
        assert_eq!(hue(at(&render(&preview, &world), x, y)), "green", "facing {azimuth}");
    }
}

#[test]
fn a_tower_casts_its_shadow_away_from_the_sun_and_into_a_close_up() {
    let with_tower = |height| {
        let ground = (0..9).map(|n| block(Plain(WHITE, if n == 4 { height } else { 0.0 }), n % 3, n / 3, 1));
        world(None, ground.collect())
    };
    let darkening = |preview: &Preview, x, y| {
        let [bare, built] = [0.0, 50.0].map(|height| at(&render(preview, &with_tower(height)), x, y)[0]);
        bare - built
    };
    let mut preview = small(View::Map);
    assert!(darkening(&preview, 0.7, 0.7) > 50);
    for (x, y) in [(0.3, 0.3), (0.7, 0.3), (0.3, 0.7)] {
        assert!(darkening(&preview, x, y) < 15, "at {x}, {y}");
    }
    (preview.zoom, preview.look_at) = (20.0, Some([136.0, 136.0]));
    assert!(darkening(&preview, 0.5, 0.5) > 50, "the tower's chunk is out of sight, but its shadow is not");
}

#[test]
fn the_sea_is_blue_and_hides_more_as_it_deepens() {
    for view in [View::Map, View::Oblique] {
        let middle = |colour, flood| {
            at(&render(&small(view), &world(flood, vec![block(Plain(colour, 0.0), 0, 0, 1)])), 0.5, 0.6)
        };
        assert_eq!(hue(middle(WHITE, None)), "none");
        assert_eq!(hue(middle(WHITE, Some(20.0))), "blue");
        assert_eq!(hue(middle(RED, Some(6.0))), "red", "coral shows through the shallows");
        assert_eq!(hue(middle(RED, Some(80.0))), "blue");
    }
}

#[test]
fn a_hole_is_dark_and_shows_no_sky() {
    let mut world = world(None, vec![block(Plain(WHITE, 0.0), 0, 0, 1)]);
    world.add_edit(Edit::Hole(Brush::circle(Point::new(32.0, 32.0), 20.0))).unwrap();
    for view in [View::Map, View::Oblique] {
        let pixel = at(&render(&small(view), &world), 0.5, 0.5);
        assert!(pixel.iter().all(|&channel| channel < 50), "{pixel:?} in {view:?}");
    }
}

#[test]
fn a_world_under_the_sea_shows_no_border() {
    let mut preview = small(View::Oblique);
    (preview.azimuth, preview.tilt, preview.zoom) = (0.0, 90.0, 0.8);
    let picture = render(&preview, &world(Some(10.0), vec![block(Plain(WHITE, 0.0), 0, 0, 1)]));
    let greens: Vec<i32> = (0..64).map(|x| at(&picture, x as f32 / 128.0, 0.5)[1]).collect();
    let (whole, steepest) = (greens[63] - greens[0], greens.windows(2).map(|pair| (pair[1] - pair[0]).abs()).max());
    assert!(whole > 40 && steepest < Some(whole / 3), "{greens:?}");
}

#[test]
fn threads_and_the_order_of_drawing_change_no_byte() {
    let world = world(Some(1.0), vec![block(Plain(RED, 20.0), 0, 0, 2), block(Plain(GREEN, 9.0), 2, 0, 2)]);
    let mut preview = small(View::Oblique);
    preview.shading = Shading::Flat;
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let [one, five] = [1, 5].map(|threads| on(threads).install(|| render(&preview, &world)).to_png());
    let canvas = preview.begin(&world).unwrap();
    canvas.chunks().iter().rev().for_each(|&pos| canvas.draw(&[world.chunk(pos).unwrap()]));
    assert!(one == five && one == canvas.finish().to_png());
    assert!(one != render(&small(View::Oblique), &world).to_png(), "smooth shading looks different");
}

#[test]
fn a_close_up_builds_few_chunks_and_shows_its_point() {
    let world = world(None, vec![block(Plain(RED, 0.0), 0, 0, 24), block(Plain(GREEN, 0.0), 24, 9, 1)]);
    let (mut preview, built) = (small(View::Oblique), AtomicUsize::new(0));
    (preview.zoom, preview.look_at) = (40.0, Some([24.5 * 64.0, 9.5 * 64.0]));
    let picture = preview.render(&world, &|| _ = built.fetch_add(1, Relaxed)).unwrap();
    assert_eq!(hue(at(&picture, 0.5, 0.5)), "green");
    assert!((1..world.chunks().len() / 4).contains(&built.into_inner()));
}

#[test]
fn the_extremes_of_every_option_give_a_picture() {
    let far = ChunkPos::LIMIT;
    let apart = world(Some(5.0), vec![block(Plain(RED, 0.0), -far, 0, 1), block(Plain(RED, 0.0), far, 0, 1)]);
    for world in [three_colours(0, 0), apart] {
        for n in 0..8 {
            let mut preview = Preview::new([View::Map, View::Oblique][n & 1]);
            (preview.width, preview.zoom, preview.tilt) = (Some(16), [0.25, 1000.0][n >> 1 & 1], [5.0, 90.0][n >> 2]);
            let picture = render(&preview, &world);
            assert_eq!(picture.width(), 16);
            assert!(!picture.pixels().contains(&[0; 3]), "light that is not a number comes out black: {preview:?}");
        }
    }
}

#[test]
fn bad_options_are_refused() {
    let refusal = |change: fn(&mut Preview)| {
        let mut preview = small(View::Oblique);
        change(&mut preview);
        preview.begin(&three_colours(0, 0)).unwrap_err()
    };
    assert_eq!(refusal(|it| it.width = Some(0)).to_string(), "the width cannot be 0; give a number from 16 to 4096");
    assert!(matches!(refusal(|it| it.tilt = f32::NAN), PreviewError::OutOfRange { option: "tilt", .. }));
    assert!(matches!(refusal(|it| it.look_at = Some([100.0, 100.0])), PreviewError::NothingThere { .. }));
    assert!(matches!(refusal(|it| it.look_at = Some([1e300, f64::NAN])), PreviewError::NothingThere { .. }));
}

#[test]
fn inland_water_a_metre_deep_is_blue_over_any_ground() {
    for colour in [RED, GREEN, WHITE] {
        let world = world(Some(-50.0), vec![block(Plain(colour, 0.0), 0, 0, 1)]);
        let mut chunk = world.chunk(ChunkPos::new(0, 0)).unwrap();
        chunk.water = chunk.heights.iter().map(|&height| height + Height::ONE).collect();
        let canvas = small(View::Map).begin(&world).unwrap();
        canvas.draw(&[chunk]);
        assert_eq!(hue(at(&canvas.finish(), 0.5, 0.5)), "blue", "over {colour}");
    }
}

#[test]
fn labels_draw_a_road_that_is_too_thin_to_see() {
    let text = "seed = 7\nblock = [{ kit = 'forest', at = [0, 0], size = [2, 1], pitch = 4 }]
        edit = [{ kind = 'road', width = 1, grade = 1, points = [[10, 40], [118, 40]] }]";
    let world = World::from_toml(text, "w.toml", &seamkit_kits::bundled()).unwrap();
    let cream = |labels: bool| {
        let mut preview = Preview::new(View::Map);
        (preview.width, preview.labels, preview.scatter) = (Some(200), labels, false);
        let picture = preview.render(&world, &|| {}).unwrap();
        picture.pixels().iter().filter(|&&[red, green, blue]| red > 220 && green > 190 && blue < 190).count()
    };
    assert!(cream(true) > 60 && cream(false) == 0);
}
