#include "fuzz/subject.h"

#include "core/text.h"
#include "easel/io.h"
#include "flags.h"
#include "io/encode.h"
#include "web/routes.h"

namespace easel::tests {
namespace {

constexpr const char* fuzzed_plugin = R"plugin(/* easel
size = [8, 6]
buffers.heat = { format = "rg32f" }
measures.total = "sum(heat.x)"
params.level = { default = 0.5, min = 0, max = 1 }
params.tint = { default = [1, 1, 1], color = true }
passes = [{ kernel = "paint" }]
*/
__device__ int frames;
__global__ void paint(float* out, float2* heat, int2 size, float level, float3 tint, float4 view) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= size.x || y >= size.y) return;
    if (x + y == 0) ++frames;
    out[y * size.x + x] = heat[y * size.x + x].x += level * tint.x * x + view.x;
}
)plugin";

std::string route(std::string_view input) {
    std::vector<std::string_view> lines = split(input, '\n');
    lines.resize(4);
    try {
        const web::Listener listener({.port = 0, .public_url = std::string(lines[0])});
        const std::string url = listener.url(web::Role::steers);
        const web::Reply reply = web::answer({"GET", replace_all(lines[3], "TOKEN", url.substr(url.rfind('=') + 1)),
                                              std::string(lines[1]), std::string(lines[2]), true},
                                             listener, {});
        if (reply.status < 400 && !contains(lines[3], "TOKEN")) throw std::logic_error("no token was needed");
        for (const auto& [name, value] : reply.headers) {
            if (value.find_first_of("\r\n") != std::string::npos) throw std::logic_error("a header was split");
        }
        return std::to_string(reply.status);
    } catch (const UsageError& error) {
        return error.what();
    }
}

}  // namespace

class FuzzSubject::Wire final : public web::Transport {
public:
    explicit Wire(std::function<void()> wake) : notify(std::move(wake)) {}

    std::vector<web::Event> take_events() override { return std::exchange(events, {}); }
    [[nodiscard]] web::Room room(web::ClientId /*viewer*/) const override { return {.pictures = 1}; }
    void send(web::ClientId /*viewer*/, web::Topic topic, std::string text) override {
        if (topic == web::Topic::notice || topic == web::Topic::upload) told += text;
    }
    void send(web::ClientId /*viewer*/, web::Parcel /*parcel*/) override {}

    std::function<void()> notify;
    std::vector<web::Event> events;
    std::string told;
};

FuzzSubject::FuzzSubject() {
    write_file(folder_ / "small.cu", fuzzed_plugin);
    session_.add(app::prepare({.plugin = folder_ / "small.cu", .backend = Backend::cpu}, plugin::ScreenStorage::exact));
    session_.refresh();
    control::Commands commands;
    // The readers get the file, as they would from the program, but nothing is compiled for it or kept.
    commands.open_file = commands.drop_file = [](control::Session& /*session*/, const fs::path& file) -> std::string {
        fail("it has {}", to_string(read_array(file, {.limit_bytes = 1 << 20}).array.extent()));
    };
    const auto make_wire = [this](std::function<void()> notify) {
        auto wire = std::make_unique<Wire>(std::move(notify));
        wire_ = wire.get();
        return wire;
    };
    service_.emplace(session_, commands, make_wire, web::ServeOptions{.upload_folder = folder_ / "uploads"});
    // This viewer stays, so that there is a picture and a snapshot for the others' messages to act on.
    wire_->events = {{web::Event::Kind::joined, 1},
                     {.viewer = 1, .text = R"({"type": "size", "width": 8, "height": 6})"},
                     {.viewer = 1, .text = R"({"type": "watch", "inspector": true, "profile": true, "log": true})"}};
    while (!session_.status().snapshot || session_.pictures_taken() == 0) service_->update();
    session_.save_state(folder_ / "a.npz");
    for (const std::string& name : io::Npz(folder_ / "a.npz").names())
        state_.emplace_back(name, read_array(folder_ / ("a.npz:" + name)).array);
}

std::string FuzzSubject::converse(std::vector<web::Event> events, bool steers) {
    events.insert(events.begin(), {.kind = web::Event::Kind::joined, .access = {steers, true}});
    events.push_back({web::Event::Kind::left});
    wire_->events = std::move(events);
    wire_->notify();
    if (service_) service_->update();
    fs::remove_all(folder_ / "uploads");
    return std::exchange(wire_->told, "");
}

std::string FuzzSubject::upload(int use, std::string_view name, std::string contents) {
    const std::string request = fmt::format(R"({{"type": "upload", "use": "{}", "name": "{}", "size": {}}})",
                                            web::UploadRequest::use_names[use], name, contents.size());
    return converse({{.text = request}, {.kind = web::Event::Kind::uploaded, .text = std::move(contents)}}, true);
}

std::string FuzzSubject::state_with(std::string_view header) const {
    std::vector<io::NamedArray> arrays;
    for (const auto& [name, array] : state_) {
        const Layout text{{static_cast<int>(header.size()), 1}, 1, {Scalar::u8, 1}};
        arrays.push_back({name, name == "easel.state" ? ArrayView(header.data(), text) : ArrayView(array)});
    }
    io::write_npz(folder_ / "changed.npz", arrays);
    return read_file(folder_ / "changed.npz");
}

std::string FuzzSubject::feed(std::string_view input) {
    if (input.size() < 2) return "";
    if (input[0] == 'r') return route(input.substr(1));
    if (input[0] == 'h') return upload(1, "a.npz", state_with(input.substr(1)));
    if (input[0] == 'u') {
        const std::size_t end = std::clamp<std::size_t>(input.find('\n'), 2, input.size());
        return upload(input[1] & 3, input.substr(2, end - 2),
                      std::string(input.substr(std::min(end + 1, input.size()))));
    }
    std::vector<web::Event> events;
    for (const std::string_view line : split(input.substr(1), '\n')) {
        const bool is_upload = line.starts_with('+');
        events.push_back({is_upload ? web::Event::Kind::uploaded : web::Event::Kind::spoke, 0,
                          std::string(line.substr(is_upload ? 1 : 0, web::most_message_bytes))});
    }
    return converse(std::move(events), input[0] != 'w');
}

std::vector<std::string> FuzzSubject::seeds() {
    const HostArray colors({{3, 2}, 2, rgba8});
    std::vector<std::string> all{
        "u0a.toml\n" + session_.preset_text(),
        "u1a.npz\n" + read_file(folder_ / "a.npz"),
        "h" + io::Npz(folder_ / "a.npz").read_text("easel.state"),
        "u0a.png\n" + io::encode_png(colors, session_.preset_text()),
        "u2a.jpg\n" + io::encode_jpeg(colors, 50),
        "u3a.npy\n" + io::encode_npy(colors),
        "u2a.csv\n1,2,3\n4,5,6\n",
        "u2a.nrrd\nNRRD0004\ntype: uchar\ndimension: 2\nsizes: 3 2\nencoding: raw\n\nabcdef",
        "rhttps://[::1]:8443/a/b\n[::1]:8443\nhttps://[::1]:8443\n/a/b/socket?token=TOKEN&paced=1",
        "rhttp://hub.example/x/\nlocalhost:1\nhttp://localhost:1\n/?token=TOKEN",
        "w{\"type\": \"pointer\", \"x\": 0.5, \"y\": 0.5}\n{\"type\": \"download\", \"what\": \"measures\"}",
        "s{\"type\": \"upload\", \"name\": \"a.csv\", \"size\": 7, \"use\": \"drop\", \"number\": 1}\n+1,2,\n+3,4",
    };
    for (
        const char* fields : {
            R"("set", "name": "tint", "value": [0.5, 1, 0])",
            R"("default", "name": "level")",
            R"("pointer", "x": 0.2, "y": 0.7, "buttons": 1, "keys": 4, "wheel": 2, "shift": true)",
            R"("size", "width": 100, "height": 50, "refit": true)",
            R"("time", "value": 2)",
            R"("speed", "value": 2)",
            R"("rate", "value": "display")",
            R"("until", "value": 0)",
            R"("last_state", "load": false)",
            R"("select", "index": 1)",
            R"("look", "slice": 0, "channel": 1, "colormap": 2, "scale": 1, "contours": 5, "arrows": true)",
            R"("look", "low": 1, "high": 2, "fit": true, "default_range": true, "legend": true, "line": true, "keep": true)",
            R"("watch", "log": true, "gallery": false)",
            R"("pictures", "mode": "video", "video": true)",
            R"("download", "what": "exr")",
            R"("upload", "cancel": true)",
            R"("download", "cancel": true)",
            R"("pause")",
            R"("step")",
            R"("play")",
            R"("undo")",
            R"("home")",
        })
        all.push_back(fmt::format(R"(s{{"type": {}}})", fields));
    return all;
}

}  // namespace easel::tests
