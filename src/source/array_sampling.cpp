// The part of ArraySource that runs on its own thread, and turns the newest copies into a frame.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/text.h"
#include "engine/camera.h"
#include "source/array_source.h"

#if EASEL_HAS_CUDA
#include "easel/stream.h"
#endif

namespace easel::source {
namespace {

/// A copy that is queued on a GPU announces itself only in mapped memory, which has to be polled.
constexpr double poll_ms = 0.5;
/// How often a copy that has not arrived is a reason to ask whether the device is still alive.
constexpr double check_period_ms = 250;

std::string device_name([[maybe_unused]] std::optional<int> cuda_device) {
#if EASEL_HAS_CUDA
    cudaDeviceProp properties{};
    if (cuda_device && cudaGetDeviceProperties(&properties, *cuda_device) == cudaSuccess) return properties.name;
#endif
    return "the host";
}

/// A camera that has all of a box in sight.
Orbit camera_around(const std::array<ValueRange, 3>& box) {
    Orbit camera{.yaw = 30, .pitch = 25};
    double squares = 0;
    for (std::size_t axis = 0; axis < box.size(); ++axis) {
        if (box[axis].low > box[axis].high) return camera;
        camera.target[axis] = (box[axis].low + box[axis].high) / 2;
        squares += std::pow(box[axis].high - camera.target[axis], 2);
    }
    if (squares > 0) camera.distance = std::sqrt(squares) / std::sin(camera.fov * std::numbers::pi / 360);
    return camera;
}

/// Makes the offer the chosen pictures of a batch, one above the other, so that they get one range. Returns how many
/// there are: the copy that has arrived may be of an earlier, smaller batch.
int stack_chosen(Offer& offer, const BatchSliders::Choice& chosen) {
    Picture& picture = offer.picture;
    const Extent all = picture.layout.extent;
    const int first = std::min(chosen.first, all.depth - 1);
    const int count = std::min(chosen.count, all.depth - first);
    picture.data = static_cast<const std::byte*>(picture.data) + first * (picture.layout.size_bytes() / all.depth);
    picture.layout.extent = {all.width, all.height * count};
    offer.may_fold = false;
    return count;
}

}  // namespace

ArraySource::Looks ArraySource::looks() const {
    const bool has_scene = description_.follows_window;
    std::map<std::string, BatchSliders::Choice, std::less<>> batches;
    for (const std::shared_ptr<Entry>& entry : entries_) {
        if (entry->sliders.is_batch()) batches[entry->name] = entry->sliders.choice(controls.input.params);
    }
    return {controls.pictures,
            std::move(batches),
            controls.inspected,
            inspected_tile_,
            has_scene ? controls.input.camera : std::nullopt,
            has_scene ? controls.input.window : Extent{},
            revision_,
            homings_};
}

double ArraySource::rest_ms() {
    if (looks() != shown_looks_) return next_offer_in_ms();
    if (!status.frame_error.empty()) return INFINITY;
    double wait_ms = inspector.catches_up_in_ms();
    for (const std::shared_ptr<Entry>& entry : entries_) {
        if (entry->mailbox.has_news()) return next_offer_in_ms();
        if (entry->mailbox.is_behind())
            wait_ms = std::min({wait_ms, poll_ms, check_period_ms - since_work_.elapsed_ms()});
    }
    return std::max(0.0, wait_ms);
}

void ArraySource::prepare(Entry& entry, const Looks& now, const PictureSettings& settings) {
    Lock lock(mutex);
    const PictureOptions options = entry.options;
    const bool orbits_unasked = description_.reads_camera && !description_.follows_window;
    lock.unlock();

    Offer offered{.name = entry.name, .picture = entry.mailbox.taken()[0]};
    const Layout& layout = offered.picture.layout;
    const bool has_range = options.range.low != options.range.high;
    const double unit = unit_of(layout.format);
    offered.picture.display = {
        .flip = options.flip,
        .tonemap = options.tonemap,
        .colormap = options.colormap,
        .range = has_range ? ValueRange{options.range.low / unit, options.range.high / unit} : ValueRange{},
        .log = options.log};
    offered.legend = {options.label, options.axes};
    offered.slice = options.slice.value_or(layout.extent.depth / 2);
    const bool is_color = layout.format.channels > 2 && is_float(layout.format.scalar) && settings.channel < 0;
    offered.fits_range =
        !has_range && layout.format.encoding == Encoding::plain && !is_color && options.tonemap == Tonemap::none;
    const auto batch = now.batches.find(entry.name);
    const BatchSliders::Choice chosen = batch != now.batches.end() ? batch->second : BatchSliders::Choice{};
    const int tiles = batch != now.batches.end() ? stack_chosen(offered, chosen) : 1;

    NamedPicture whole = inspector.apply(offered, settings);
    whole.orbits = options.drag == Drag::orbit || (options.drag == Drag::automatic && orbits_unasked);
    whole.may_shrink = true;
    std::vector<std::string> captions = chosen.places;
    if (!options.caption.empty()) captions.push_back(options.caption);
    whole.caption = join(captions);
    // Contours and arrows would be those of the stack.
    if (tiles > 1 && whole.legend) whole.legend = std::make_shared<const figure::Legend>(figure::Legend{options.label});
    whole.whole.height /= tiles;
    whole.picture.layout.extent.height /= tiles;
    entry.ready.assign(tiles, whole);
    for (int tile = 1; tile < tiles; ++tile) {
        NamedPicture& named = entry.ready[tile];
        named.picture.data =
            static_cast<const std::byte*>(named.picture.data) + tile * named.picture.layout.size_bytes();
        named.caption = std::to_string(chosen.first_tile + tile);
        named.tile = tile;
    }
}

void ArraySource::add_scene(const Looks& now) {
    shapes_.clear();
    std::vector<std::string> names;
    std::array<ValueRange, 3> box;
    box.fill({INFINITY, -INFINITY});
    bool has_new_shape = false;
    Picture scene;
    for (const std::shared_ptr<Entry>& entry : sampled_) {
        const std::vector<Picture>& parts = entry->mailbox.taken();
        // One that has just moved to another device joins the others when they follow.
        if (!entry->is_shape || parts.empty() || (!names.empty() && parts[0].stream != scene.stream)) continue;
        scene = parts[0];
        names.push_back(entry->name);
        if (!entry->bounds) {
            has_new_shape = true;
            for (ValueRange& range : entry->bounds.emplace()) {
                scene.display.channel = static_cast<int>(&range - entry->bounds->data());
                range = streams.finite_range(scene);
            }
        }
        std::ranges::transform(box, *entry->bounds, box.begin(), [](ValueRange a, ValueRange b) {
            return ValueRange{std::min(a.low, b.low), std::max(a.high, b.high)};
        });
        const std::lock_guard lock(mutex);
        Shape& shape = shapes_.emplace_back(entry->look);
        shape.positions = parts[0].data;
        shape.layout = parts[0].layout;
        shape.count = shape.layout.extent.count();
        if (parts.size() > 1)
            std::tie(shape.colors, shape.color_format) = std::pair(parts[1].data, parts[1].layout.format);
    }
    if (shapes_.empty()) return;

    Lock lock(mutex);
    if (has_new_shape && !has_own_camera_) {
        description_.camera = camera_around(box);
        describe_again();
    }
    scene.geometry = engine::geometry_for(now.camera.value_or(description_.camera));
    lock.unlock();
    scene.geometry.shapes = shapes_;
    scene.layout = {now.window, 2, {Scalar::u8, 1, Encoding::normalized}};
    scene.data = streams.memory(scene.cuda_device(), scene.layout.size_bytes());
    scene.display = {};
    frame.push_back({.name = join(names), .picture = scene, .whole = now.window, .orbits = true});
}

bool ArraySource::sample(const Looks& now, bool is_same_look) {
    bool is_new = !is_same_look;
    bool has_inspected = false;
    frame.clear();
    for (const std::shared_ptr<Entry>& entry : sampled_) {
        const bool has_changed = entry->mailbox.take(streams) || !is_same_look;
        is_new = is_new || has_changed;
        if (entry->is_shape || entry->mailbox.taken().empty()) continue;
        const auto chosen = now.pictures.find(entry->name);
        const PictureSettings settings = chosen != now.pictures.end() ? chosen->second : PictureSettings{};
        if (has_changed) prepare(*entry, now, settings);
        std::ranges::copy(entry->ready, std::back_inserter(frame));
        if (entry->name != now.inspected) continue;
        has_inspected = true;
        const NamedPicture& inspected =
            entry->ready[now.inspected_tile < std::ssize(entry->ready) ? now.inspected_tile : 0];
        if (has_changed || inspector.catches_up_in_ms() <= 0) inspector.follow(inspected, settings, is_same_look);
    }
    if (!has_inspected) inspector.forget();
    add_scene(now);
    return is_new;
}

void ArraySource::work(Lock& lock) {
    const Looks now = looks();
    if (now.homings != shown_looks_.homings) {
        for (const std::shared_ptr<Entry>& entry : entries_) entry->bounds.reset();
    }
    const bool is_same_look = std::exchange(shown_looks_, now) == now;
    // Entries that have been removed are freed here, and without the lock, as that waits for their device.
    std::vector<std::shared_ptr<Entry>> earlier = std::exchange(sampled_, entries_);
    std::optional<int> cuda_device = status.cuda_device;
    std::string device = status.device;
    lock.unlock();
    earlier.clear();

    bool is_new = false;
    std::string error;
    try {
        is_new = sample(now, is_same_look);
        const auto on_gpu =
            std::ranges::find_if(frame, [](const NamedPicture& named) { return named.picture.stream != nullptr; });
        const std::optional<int> found = on_gpu != frame.end() ? on_gpu->picture.cuda_device() : std::nullopt;
        if (std::exchange(cuda_device, found) != found) device = device_name(found);
    } catch (const std::exception& failure) {
        error = failure.what();
    }
    since_work_.lap_ms();

    lock.lock();
    status.cuda_device = cuda_device;
    status.device = device;
    status.snapshot = inspector.snapshot();
    status.frame_error = error;
    if (error.empty()) offer(is_new);
}

}  // namespace easel::source
