// The part of ArraySource that the program calls.
#include "source/array_source.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"

#if EASEL_HAS_CUDA
#include "easel/stream.h"
#endif

namespace easel::source {
namespace {

constexpr std::size_t most_pictures = 64;
constexpr std::size_t most_plots = 64;
constexpr std::size_t most_controls = 1024;
/// A frame that has waited this long has nobody looking.
constexpr double attention_ms = 100;

void check_shape(const Shape& look, std::span<const engine::Array> arrays) {
    const Layout& positions = arrays[0].layout;
    if (!is_position(positions.format))
        fail(
            "the positions are {}; each must be three or four floats. For a flat array of x, y and z, give the view "
            "Format::parse(\"rgb32f\")",
            positions.format.name());
    if (positions.extent.count() > most_vertices)
        fail("there are {} positions; the limit is {}", positions.extent.count(), most_vertices);
    if (look.primitive == Primitive::mesh &&
        (positions.extent.width < 2 || positions.extent.height < 2 || positions.extent.depth > 1))
        fail("the mesh is {}; it must be a 2D grid of 2x2 or more", shape_text(positions));
    if (!(look.point_size > 0 && look.point_size <= largest_point))
        fail("the points' size is {}; it must be above 0, and {} pixels at most", look.point_size, largest_point);
    if (arrays.size() == 1) return;

    const Layout& colors = arrays[1].layout;
    if (!is_color(colors.format))
        fail("the colours are {}; each must be three or four floats, halves or unsigned bytes", colors.format.name());
    const bool has_rows = look.primitive == Primitive::mesh && colors.extent.height > 1;
    if (colors.extent.count() != positions.extent.count() || (has_rows && colors.extent != positions.extent))
        fail("the colours are {} and the positions {}, but each needs one", shape_text(colors), shape_text(positions));
    if (arrays[1].cuda_device != arrays[0].cuda_device)
        fail("the colours and the positions must both be on the host, or on one device");
}

void prepare_stream([[maybe_unused]] std::span<const engine::Array> arrays, [[maybe_unused]] CUstream_st* stream) {
#if EASEL_HAS_CUDA
    // Work on the stream may still be filling it.
    if (stream != nullptr && std::ranges::any_of(arrays, &engine::Array::is_pinned)) engine::wait_for_stream(stream);
    if (!arrays[0].cuda_device) return;
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    check_cuda(cudaStreamIsCapturing(stream, &capture), "the CUDA context or the stream cannot be used");
    if (capture != cudaStreamCaptureStatusNone)
        fail("the stream is being captured into a graph; show the array after the graph's launch");
#endif
}

bool is_same_control(const plugin::Param& a, const plugin::Param& b) {
    return a.initial.size() == b.initial.size() && a.scalar == b.scalar && a.is_bool == b.is_bool && a.min == b.min &&
           a.max == b.max && a.log == b.log && a.color == b.color && a.trigger == b.trigger && a.choices == b.choices;
}

/// The nearest value that the control can show. A slider can show a number that lies beyond its ends.
plugin::Numbers showable(const plugin::Param& control, plugin::Numbers value) {
    const bool is_slider = !control.color && control.choices.empty();
    for (double& number : value) {
        if (is_slider && std::abs(number) <= 1e38 && (number > 0 || !control.log)) continue;
        if (std::isnan(number)) number = 0;
        number = std::clamp(number, control.min.value_or(-1e30), control.max.value_or(1e30));
    }
    return value;
}

}  // namespace

ArraySource::ArraySource() : Source({.follows_transport = false}, {.device = "the host"}) { describe_again(); }

ArraySource::~ArraySource() { stop(); }

void ArraySource::describe_again() {
    description_.pictures.clear();
    description_.follows_window = false;
    for (const std::shared_ptr<Entry>& entry : entries_) {
        if (!entry->is_shape) description_.pictures.push_back(entry->name);
        description_.follows_window = description_.follows_window || entry->is_shape;
    }
    auto described = std::make_shared<Description>(description_);
    std::vector<std::string> captions;
    for (const std::shared_ptr<Entry>& entry : entries_) {
        std::ranges::copy(entry->sliders.params(), std::back_inserter(described->params));
        // A tile may have no room for it.
        if (entry->sliders.has_tiles() && !entry->options.caption.empty())
            captions.push_back(entry->name + ": " + entry->options.caption);
    }
    described->text = join(captions, "\n");
    status.description = std::move(described);
    ++status.version;
}

std::shared_ptr<ArraySource::Entry> ArraySource::entry_for(std::string_view name, bool is_shape) {
    const auto found = std::ranges::find(entries_, name, &Entry::name);
    if (found != entries_.end() && (*found)->is_shape == is_shape) return *found;
    if (found == entries_.end() && entries_.size() == most_pictures) {
        fail("the viewer has {} pictures, which is its limit; show a new version under the same name, or remove one",
             most_pictures);
    }
    auto entry = std::make_shared<Entry>();
    entry->name = name;
    entry->is_shape = is_shape;
    return entry;
}

void ArraySource::post(std::string_view name, std::span<const engine::Array> arrays, CUstream_st* stream,
                       const std::optional<Shape>& look, const PictureOptions& options,
                       std::span<const BatchAxis> batch, bool tiles) {
    Lock lock(mutex);
    const std::shared_ptr<Entry> entry = entry_for(name, look.has_value());
    std::optional<BatchSliders> new_sliders;
    if (!entry->sliders.is_made_from(batch, tiles)) new_sliders.emplace(name, batch, tiles);
    for (const std::shared_ptr<Entry>& other : entries_) {
        if (look && other->is_shape && other != entry && other->cuda_device != arrays[0].cuda_device)
            fail("it is drawn in one scene with \"{}\", so both must be on the host, or on one device", other->name);
    }
    lock.unlock();
    {
        const engine::DeviceScope scope(arrays[0].cuda_device);
        prepare_stream(arrays, stream);
        entry->mailbox.post(arrays, stream);
    }

    lock.lock();
    const Shape next = look.value_or(Shape{});
    if (entry->options != options || entry->look.primitive != next.primitive ||
        entry->look.point_size != next.point_size || entry->look.blend != next.blend)
        ++revision_;
    const bool has_new_caption = entry->options.caption != options.caption;
    entry->options = options;
    entry->look = next;
    entry->cuda_device = arrays[0].cuda_device;
    if (new_sliders) entry->sliders = std::move(*new_sliders);
    if (const auto found = std::ranges::find(entries_, name, &Entry::name);
        found == entries_.end() || *found != entry || new_sliders || has_new_caption) {
        (found == entries_.end() ? entries_.emplace_back() : *found) = entry;
        ++revision_;
        describe_again();
    }
    since_show_.emplace();
    wake();
}

void ArraySource::show(std::string_view name, const View& view, CUstream_st* stream, const PictureOptions& options,
                       std::span<const BatchAxis> batch, bool tiles) {
    if (!batch.empty() && (view.layout.extent.depth > 1 || options.slice))
        fail("a batch is of 2D pictures, and has no slices; make the depth one more of its axes");
    const engine::Array array = engine::checked_array(view, batch);
    if (array.layout.format.channels > 4)
        fail("its elements have {} channels; a picture has one to four", array.layout.format.channels);
    if (!std::isfinite(options.range.low) || !std::isfinite(options.range.high))
        fail("its range cannot be {} to {}; both must be finite", options.range.low, options.range.high);
    if (options.log && options.range.low != options.range.high && std::min(options.range.low, options.range.high) <= 0)
        fail("its range is {} to {}; a logarithmic one must be above zero", options.range.low, options.range.high);
    if (const auto& axes = options.axes;
        axes && !std::isfinite(axes->x.last - axes->x.first + axes->y.last - axes->y.first))
        fail("the ends of its axes must be finite");
    if (options.slice && (*options.slice < 0 || *options.slice >= array.layout.extent.depth))
        fail("it has no slice {}; they are 0 to {}", *options.slice, array.layout.extent.depth - 1);
    post(name, {&array, 1}, stream, std::nullopt, options, batch, tiles);
}

void ArraySource::show(std::string_view name, const Shape& look, const View& positions,
                       const std::optional<View>& colors, CUstream_st* stream) {
    if (look.primitive == Primitive::points && positions.layout.extent.count() == 0) return remove(name);
    const std::array both{engine::checked_array(positions), colors ? engine::checked_array(*colors) : engine::Array{}};
    const std::span arrays(both.data(), colors ? 2 : 1);
    check_shape(look, arrays);
    post(name, arrays, stream, look, {}, {}, false);
}

std::shared_ptr<ArraySource::Entry> ArraySource::shown_as(std::string_view name) const {
    const auto found = std::ranges::find(entries_, name, &Entry::name);
    if (found != entries_.end()) return *found;
    std::vector<std::string> names(entries_.size());
    std::ranges::transform(entries_, names.begin(), &Entry::name);
    fail("nothing has been shown as \"{}\"; {}", name, suggest(name, names));
}

void ArraySource::wait_for_copy(std::string_view name) {
    Lock lock(mutex);
    const std::shared_ptr<Entry> entry = shown_as(name);
    lock.unlock();
    entry->mailbox.wait_for_post();
}

bool ArraySource::has(std::string_view name) const {
    const std::lock_guard lock(mutex);
    return std::ranges::count(entries_, name, &Entry::name) > 0;
}

void ArraySource::remove(std::string_view name) {
    if (!has(name)) return;
    edit([&](Controls&) {
        std::erase_if(entries_, [&](const std::shared_ptr<Entry>& entry) { return entry->name == name; });
        ++revision_;
        describe_again();
    });
}

bool ArraySource::wants_picture() const {
    const std::lock_guard lock(mutex);
    // A little early, so that the copy is there when the timetable has room.
    return !since_show_ || (since_show_->elapsed_ms() >= 0.9 * period_ms() && offered_for_ms() < attention_ms);
}

void ArraySource::lend_picture(std::string_view name, const std::function<void(const Picture&)>& use) {
    Lock lock(mutex);
    const std::shared_ptr<Entry> entry = shown_as(name);
    const auto is_current = [&] {
        return !status.frame_error.empty() || (shown_looks_ == looks() && !entry->mailbox.is_behind());
    };
    const auto use_named = [&](Frame pictures) {
        const auto named = std::ranges::find(pictures, name, &NamedPicture::name);
        if (pictures.empty() || (named == pictures.end() && !entry->is_shape)) fail("\"{}\" has been removed", name);
        if (entry->is_shape) return use(pictures.back().picture);
        for (auto tile = named; tile != pictures.end() && tile->name == name; ++tile) use(tile->picture);
    };
    if (!lend_when(lock, is_current, use_named)) fail("\"{}\" cannot be read: {}", name, status.frame_error);
}

void ArraySource::warn_of_hidden_values() {
    status.warnings.clear();
    for (const auto& [label, variable] : variables_) {
        if (variable.given != variable.shown)
            status.warnings.push_back(
                fmt::format("the variable of \"{}\" has a value that its control cannot show", label));
    }
    ++status.version;
}

bool ArraySource::exchange(plugin::Param control, plugin::Numbers& value) {
    const std::lock_guard lock(mutex);
    engine::ParamValues& values = controls.input.params;
    auto known = std::ranges::find(description_.params, control.name, &plugin::Param::name);
    if (known == description_.params.end() || !is_same_control(*known, control)) {
        if (known == description_.params.end() && description_.params.size() == most_controls)
            fail("the viewer has {} controls, which is its limit; a label names the same one each time", most_controls);
        if (known == description_.params.end()) known = description_.params.emplace(known);
        control.initial = showable(control, value);
        values[control.name] = control.initial;
        variables_[control.name] = {value, control.initial};
        *known = std::move(control);
        warn_of_hidden_values();
        describe_again();
        return false;
    }

    Control& last = variables_[known->name];
    if (const plugin::Numbers now = engine::value_of(*known, values); now != last.shown) {
        if (known->trigger) {
            values.erase(known->name);
        } else {
            value = now;
            last = {now, now};
            warn_of_hidden_values();
        }
        return true;
    }
    if (value != last.given) {
        const bool was_hidden = last.given != last.shown;
        last = {value, values[known->name] = showable(*known, value)};
        if (was_hidden != (last.given != last.shown)) warn_of_hidden_values();
        ++status.version;
    }
    return false;
}

void ArraySource::set_text(std::string_view label, std::string_view value) {
    const std::lock_guard lock(mutex);
    auto line = std::ranges::find(status.texts, label, &std::pair<std::string, std::string>::first);
    if (line == status.texts.end() && status.texts.size() == most_controls)
        fail("the viewer has {} texts, which is its limit; a label names the same one each time", most_controls);
    if (line == status.texts.end()) line = status.texts.emplace(line, label, "");
    if (line->second != value) ++status.version;
    line->second = value;
}

void ArraySource::plot(std::string_view label, std::optional<double> x, double value, bool is_log) {
    if (x && !std::isfinite(*x)) fail("plot \"{}\" cannot take a value at {}; x must be finite", label, *x);
    const std::lock_guard lock(mutex);
    auto series = std::ranges::find(status.plots, label, &Series::label);
    if (series == status.plots.end() && status.plots.size() == most_plots)
        fail("the viewer has {} plots, which is its limit; a label names the same one each time", most_plots);
    if (series == status.plots.end()) series = status.plots.emplace(series, std::string(label));
    series->is_log = is_log;
    series->add(x, value);
    ++status.version;
}

bool ArraySource::next_turn(bool waits) {
    Lock lock(mutex);
    controls.follows_transport = true;
    const auto may_run = [&] { return controls.playing || steps_due > 0; };
    if (waits) changed.wait(lock, [&] { return is_released_ || may_run(); });
    if (!may_run()) return true;
    steps_due = controls.playing ? 0 : steps_due - 1;
    ++controls.input.frame;
    return false;
}

void ArraySource::release() {
    edit([&](Controls&) { is_released_ = true; });
}

void ArraySource::point(const Pointing& pointing) {
    const std::lock_guard lock(mutex);
    const engine::Pointer& now = pointing.pointer;
    const unsigned held = pointer_.buttons;
    pointer_ = {};
    if (now.present && (is_inside(now.position) || (held != 0 && now.buttons != 0)))
        pointer_ = {true, std::string(pointing.picture), pointing.element[0], pointing.element[1], now.buttons};
    if (const auto batch = shown_looks_.batches.find(pointer_.picture);
        pointer_.present && batch != shown_looks_.batches.end())
        pointer_.tile = batch->second.first_tile + pointing.tile;
    if (pointer_.present && pointer_.picture == controls.inspected &&
        std::exchange(inspected_tile_, pointing.tile) != pointing.tile)
        wake();
    if ((pointer_.buttons & ~held) != 0) unread_press_ = pointer_;
    unread_keys_ |= now.keys & ~keys_;
    keys_ = now.keys;
}

void ArraySource::find_home() {
    edit([&](Controls&) { ++homings_; });
}

void ArraySource::note_reading(bool& what) {
    if (std::exchange(what, true)) return;
    ++revision_;
    describe_again();
    wake();
}

Pointer ArraySource::read_pointer() {
    const std::lock_guard lock(mutex);
    note_reading(description_.reads_buttons);
    const std::optional<Pointer> press = std::exchange(unread_press_, std::nullopt);
    return press && (press->buttons & ~pointer_.buttons) != 0 ? *press : pointer_;
}

unsigned ArraySource::read_keys() {
    const std::lock_guard lock(mutex);
    note_reading(description_.reads_keys);
    return keys_ | std::exchange(unread_keys_, 0);
}

Orbit ArraySource::read_camera() {
    const std::lock_guard lock(mutex);
    note_reading(description_.reads_camera);
    return controls.input.camera.value_or(description_.camera);
}

void ArraySource::set_camera(const Orbit& camera) {
    const auto [x, y, z] = camera.target;
    if (!std::isfinite(x + y + z + camera.distance + camera.yaw + camera.pitch) ||
        !plugin::is_camera({x, y, z, camera.distance, camera.yaw, camera.pitch, camera.fov}))
        fail("a camera needs finite numbers, a distance above 0, and a fov between 0 and 180");
    edit([&](Controls& edited) {
        edited.input.camera.reset();
        description_.camera = camera;
        has_own_camera_ = true;
        ++revision_;
        describe_again();
    });
}

}  // namespace easel::source
