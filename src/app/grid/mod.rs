//! A grid of maps under one camera, over one or two parameters. A click applies a cell.

mod axes;

use egui::{Button, Label, Panel, Rect, RichText, StrokeKind, Ui, UiBuilder, Vec2, vec2};

use super::context::ViewContext;
use super::map::{Brush, MapCanvas, Maps, Picture};
use super::routes::draw_arrows;
use super::theme::{self, GAP_XS, ROW, SMALL_TEXT, bold, tokens};
use super::widgets::tool_bar;
use crate::core::basemap::Tone;
use crate::core::parameters::grid::{self, Cell, GridOf, Variable};
use crate::core::scene::raster::Shown;
use crate::core::scene::{Extent, GridMap, Varied, Viewport};
use crate::core::{Analysis, Lane, Post, Query, Result, Settings, Staged};

/// The room under each map for its values and its measures.
const CAPTION: f32 = 2.0 * ROW + GAP_XS;

type Cells = Vec<Staged<GridMap>>;

#[derive(Default)]
pub(super) struct Grid {
    maps: Maps,
    axes: axes::Axes,
    planning: Query<(GridOf, Settings, Vec<Varied>), Plan>,
    running: Query<(GridOf, Vec<Cell>, Tone), Cells>,
    /// One job draws all cells, as each query has threads of its own.
    drawing: Query<(Cells, Viewport, Brush), Vec<Picture>>,
}

struct Plan {
    variables: Vec<Variable>,
    varied: Vec<Varied>,
    /// If they are refused, the axes can still be edited.
    cells: Result<Vec<Cell>>,
}

impl Grid {
    /// Fills the space that is left. Until the camera is moved, each map frames `extent`.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext, of: GridOf, extent: Extent) {
        let request = (of, cx.settings.clone(), chosen(cx, of).clone());
        self.planning.analyse(
            cx.job(Lane::Drawing),
            request,
            |analysis, (of, settings, chosen), _| {
                Plan::new(&analysis.with_methods(settings), *of, chosen)
            },
        );
        let plan =
            self.planning.last().filter(|((planned, ..), _)| *planned == of).map(|(_, plan)| plan);
        tool_bar(Panel::top("grid"), ui, |ui| {
            if let Some(edited) =
                plan.and_then(|plan| self.axes.show(ui, &plan.varied, &plan.variables))
            {
                *chosen(cx, of) = edited;
            }
        });
        let whole = ui.available_rect_before_wrap();
        ui.painter().rect_filled(whole, 0, tokens(ui).panel);
        let Some((plan, Ok(cells))) = plan.map(|plan| (plan, &plan.cells)) else {
            let canvas = self.maps.fill(ui, cx.base, &mut cx.view.camera, extent);
            return canvas.failure(
                ui,
                self.planning.failure().or(plan.and_then(|plan| plan.cells.as_ref().err())),
            );
        };
        let request = (of, cells.clone(), tokens(ui).tone);
        self.running.analyse(cx.job(Lane::Foreground("Filling the grid")), request, run);

        let rects = layout(whole, &plan.varied);
        let above = rects
            .iter()
            .map(|rect| rect.with_max_y((rect.bottom() - CAPTION).max(rect.top() + 1.0)));
        let canvases = self.maps.show_all(
            ui,
            &above.collect::<Vec<_>>(),
            cx.base,
            &mut cx.view.camera,
            extent,
        );
        // A map of other values must not stand over this cell's label.
        let maps =
            self.running.last().into_iter().flat_map(|((_, done, _), maps)| done.iter().zip(maps));
        let maps = maps.zip(cells).take_while(|((done, _), cell)| done.label == cell.label);
        let maps: Vec<_> = maps.map(|((_, map), _)| map.clone()).collect();
        let (ctx, projected, brush) = (ui.ctx().clone(), cx.projected.clone(), cx.base.brush);
        let request = (maps.clone(), Picture::viewport(&canvases[0]), brush);
        self.drawing.ask((cx.worker, Lane::Drawing), request, move |(maps, viewport, _), _, _| {
            let fixes = brush.filter.fixes(&projected.data);
            let shown = Shown { fixes: fixes.as_ref(), is_sketch: brush.is_moving };
            let draw = |map: &Staged<GridMap>| {
                Picture::new(&ctx, (&map.layer, &projected.points), shown, *viewport)
            };
            Ok(maps.iter().map(draw).collect())
        });
        let pictures = self.drawing.value().map_or(&[][..], Vec::as_slice);

        for (number, (cell, canvas)) in cells.iter().zip(&canvases).enumerate() {
            pictures
                .get(number)
                .filter(|_| number < maps.len())
                .inspect(|picture| picture.paint(canvas));
            maps.get(number).inspect(|map| draw_marks(canvas, map));
            let is_in_use = plan.is_in_use(cell);
            let measures = maps.get(number).map(|map| &map.measures[..]);
            let is_pressed = caption(ui, rects[number], cell, measures, self.running.is_outdated());
            frame(ui, canvas, is_in_use);
            if is_pressed || canvas.response.clicked() {
                // Otherwise a grid that lies around the values in use would move with them.
                chosen(cx, of).clone_from(&plan.varied);
                let steps = cx.predicting().steps();
                // The cell was made in the same way, so this is not refused.
                let _ = of.apply((&plan.varied, &cell.values), &steps, cx.settings);
            }
        }
        let (first, last) = (&canvases[0], &canvases[canvases.len() - 1]);
        first.failure(ui, self.running.failure());
        first.scale_bar();
        last.credit(cx.base);
        canvases[columns(whole, &plan.varied) - 1].zoom_buttons(ui, &mut cx.view.camera);
    }
}

impl Plan {
    fn new(analysis: &Analysis, of: GridOf, chosen: &[Varied]) -> Result<Self> {
        let (variables, varied) = (of.variables(analysis)?, of.usable(chosen, analysis)?);
        Ok(Self { cells: grid::cells(&varied, of, analysis), variables, varied })
    }

    fn is_in_use(&self, cell: &Cell) -> bool {
        self.varied.iter().zip(&cell.values).all(|(one, &value)| {
            let mut exact = self.variables.iter().filter(|own| !own.is_upper_limit);
            exact.any(|own| own.name == one.name && own.value == Some(value))
        })
    }
}

fn chosen<'a>(cx: &'a mut ViewContext, of: GridOf) -> &'a mut Vec<Varied> {
    if of == GridOf::Routes { &mut cx.view.routes.grid } else { &mut cx.view.places.grid }
}

fn run(
    analysis: &Analysis,
    (of, cells, tone): &(GridOf, Vec<Cell>, Tone),
    post: Post<Vec<Staged<GridMap>>>,
) -> Result<Vec<Staged<GridMap>>> {
    GridMap::check_memory(cells.len(), analysis)?;
    let (mut maps, mut places, mut routes) = (Vec::new(), None, None);
    for cell in cells {
        analysis.token().enter_round("Filling the grid", maps.len(), cells.len());
        let analysis = analysis.with_methods(&cell.settings);
        maps.push(Staged::unique(match *of {
            GridOf::Places(method) => GridMap::of_places(&analysis, method, &mut places, *tone)?,
            GridOf::Routes => GridMap::of_routes(&analysis, &mut routes, *tone)?,
        }));
        post(maps.clone());
    }
    Ok(maps)
}

/// The values of one parameter alone wrap into the rows that give the largest maps.
fn columns(whole: Rect, varied: &[Varied]) -> usize {
    let cells = varied[0].values.len();
    let side = |columns: &usize| {
        let height = whole.height() / cells.div_ceil(*columns) as f32 - CAPTION;
        height.min(whole.width() / *columns as f32) as i32
    };
    if varied.len() > 1 { cells } else { (1..=cells).max_by_key(side).unwrap_or(1) }
}

fn layout(whole: Rect, varied: &[Varied]) -> Vec<Rect> {
    let (cells, columns) =
        (varied.iter().map(|one| one.values.len()).product(), columns(whole, varied));
    let counts = vec2(columns as f32, usize::div_ceil(cells, columns) as f32);
    let step = ((whole.size() - Vec2::splat(GAP_XS)) / counts).floor();
    let rect = |cell: usize| {
        let corner = whole.min + step * vec2((cell % columns) as f32, (cell / columns) as f32);
        Rect::from_min_size(
            corner + Vec2::splat(GAP_XS),
            (step - Vec2::splat(GAP_XS)).max(Vec2::splat(1.0)),
        )
    };
    (0..cells).map(rect).collect()
}

/// Returns whether it was pressed.
fn caption(
    ui: &mut Ui,
    rect: Rect,
    cell: &Cell,
    measures: Option<&[String]>,
    is_stale: bool,
) -> bool {
    let room = rect.with_min_y(rect.bottom() - CAPTION + 2.0).shrink2(vec2(GAP_XS, 0.0));
    let (t, ui) =
        (tokens(ui), &mut ui.new_child(UiBuilder::new().max_rect(room).id_salt(&cell.label)));
    ui.shrink_clip_rect(room);
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().interact_size.y) = (1.0, 0.0);
    ui.spacing_mut().button_padding = Vec2::ZERO;
    let title = RichText::new(&cell.label).font(bold(SMALL_TEXT + 0.5));
    let button =
        Button::new(title.color(if is_stale { t.weak } else { t.strong })).frame(false).truncate();
    let button = ui.add(button).accessible_name(format!("Apply {}", cell.label));
    for line in measures.unwrap_or(&["…".into()]).chunks(2) {
        ui.add(
            Label::new(RichText::new(line.join(" · ")).size(SMALL_TEXT).color(t.weak)).truncate(),
        );
    }
    button.clicked()
}

fn draw_marks(canvas: &MapCanvas, map: &GridMap) {
    for &(at, radius, colour) in &map.discs {
        let colour = theme::colour(colour);
        canvas.painter.circle(canvas.at(at), radius, colour.gamma_multiply(0.55), (1.0, colour));
    }
    draw_arrows(canvas, &map.arrows, (0.8, canvas.tokens.panel).into());
}

fn frame(ui: &Ui, canvas: &MapCanvas, is_in_use: bool) {
    let t = canvas.tokens;
    let edge = match (is_in_use, canvas.response.hovered()) {
        (true, _) => (2.0, t.accent),
        (false, true) => (1.0, t.strong),
        (false, false) => (1.0, t.line),
    };
    ui.painter().rect_stroke(canvas.rect, 0, edge, StrokeKind::Inside);
}
