#include "web/server.h"

#include <fcntl.h>

#include <cstring>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

// Boost 1.74 uses std::exchange without including <utility>, so these come last.
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "core/fail.h"
#include "core/stopwatch.h"
#include "web/outbox.h"
#include "web/routes.h"

namespace easel::web {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using namespace std::chrono_literals;

constexpr std::size_t most_strangers = 32;
constexpr std::uint32_t most_header_bytes = 32768;
constexpr auto request_time_limit = 10s;
constexpr auto silence_limit = 60s;

/// The first byte of a paced viewer's binary message. Any other viewer's means `drawn`.
enum class Signal : std::uint8_t { drawn, received, upload };

}  // namespace

/// What the connections share. Its public containers belong to the server's thread.
class Server::Hub {
public:
    Hub(const Listener& from, std::function<void()> notify);
    Hub(const Hub&) = delete;
    Hub& operator=(const Hub&) = delete;
    ~Hub();

    void add_event(Event event);
    [[nodiscard]] std::vector<Event> take_events();
    [[nodiscard]] bool is_flooded();
    /// Any thread may call it. `use` is given the time too, and is not called if the viewer has gone.
    void with_outbox(ClientId viewer, const std::function<void(Outbox&, double now_ms)>& use);
    void write_soon(ClientId viewer);
    void notify() const { notify_(); }

private:
    // The first, as every socket must go before it.
    asio::io_context context_{1};

public:
    const Listener& listener;
    std::map<ClientId, std::shared_ptr<Connection>> strangers;  ///< Connections that are not viewers, oldest first.
    std::map<ClientId, std::shared_ptr<Connection>> viewers;

private:
    void accept();

    std::function<void()> notify_;
    tcp::acceptor acceptor_{context_};
    asio::steady_timer retry_{context_};
    ClientId last_id_ = 0;
    std::mutex mutex_;
    std::vector<Event> events_;
    std::map<ClientId, Outbox> outboxes_;
    Stopwatch clock_;
    std::thread thread_;
};

/// One HTTP request, and the WebSocket that it may become.
class Server::Connection : public std::enable_shared_from_this<Connection> {
public:
    Connection(Hub& hub, ClientId id, tcp::socket socket)
        : hub_(hub), id_(id), stream_(std::move(socket)), timer_(stream_.get_executor()) {}

    void read_request() {
        timer_.expires_after(request_time_limit);
        timer_.async_wait([self = shared_from_this()](beast::error_code cancelled) {
            if (!cancelled && !self->is_open_) self->drop();
        });
        parser_.header_limit(most_header_bytes);
        http::async_read_header(stream_.next_layer(), buffer_, parser_, then(&Connection::on_request));
    }

    void drop() {
        const auto self = shared_from_this();
        beast::error_code ignored;
        std::ignore = stream_.next_layer().close(ignored);
        timer_.cancel();
        hub_.strangers.erase(id_);
        hub_.viewers.erase(id_);
        if (std::exchange(is_open_, false)) hub_.add_event({Event::Kind::left, id_});
    }

    void write_next() {
        if (!is_open_ || writing_) return;
        std::optional<Outbox::Message> message;
        change_outbox([&](Outbox& outbox, double now_ms) { message = outbox.take(now_ms); });
        if (!message) return;
        writing_ = message->bytes;
        stream_.text(message->is_text);
        stream_.async_write(asio::buffer(*writing_), then(&Connection::on_written));
    }

    [[nodiscard]] Access access() const { return access_; }

private:
    /// A completion handler that keeps the connection alive.
    struct Then {
        std::shared_ptr<Connection> self;
        void (Connection::*step)(beast::error_code);

        void operator()(beast::error_code error, std::size_t /*bytes*/ = 0) const { ((*self).*step)(error); }
    };
    Then then(void (Connection::*step)(beast::error_code)) { return {shared_from_this(), step}; }

    void change_outbox(const std::function<void(Outbox&, double now_ms)>& change) {
        bool has_new_room = false;
        hub_.with_outbox(id_, [&](Outbox& outbox, double now_ms) {
            const int before = outbox.room(now_ms).pictures;
            change(outbox, now_ms);
            has_new_room = outbox.room(now_ms).pictures > std::max(0, before);
        });
        if (has_new_room) hub_.notify();
    }

    void on_request(beast::error_code error) {
        if (error == http::error::header_limit)
            return respond(refusal(431, fmt::format("A request's headers may take {} bytes.", most_header_bytes)));
        const auto& request = parser_.get();
        if (error || request.count(http::field::host) != 1 || request.count(http::field::origin) > 1)
            return respond(refusal(400, "This is not an HTTP request with one Host."));
        Request summary{.method = std::string(request.method_string()),
                        .target = std::string(request.target()),
                        .host = std::string(request[http::field::host]),
                        .asks_for_socket = beast::websocket::is_upgrade(request)};
        if (request.count(http::field::origin) > 0) summary.origin = std::string(request[http::field::origin]);
        std::vector<Access> others;
        others.reserve(hub_.viewers.size());
        for (const auto& [id, viewer] : hub_.viewers) others.push_back(viewer->access());
        Reply reply = answer(summary, hub_.listener, others);
        if (reply.status != Reply::open_socket) return respond(std::move(reply));

        access_ = reply.access;
        hub_.viewers.insert(hub_.strangers.extract(id_));
        stream_.set_option(beast::websocket::stream_base::timeout{request_time_limit, silence_limit, true});
        stream_.read_message_max(most_message_bytes);
        stream_.auto_fragment(false);
        stream_.async_accept(request, then(&Connection::on_open));
    }

    void respond(Reply reply) {
        response_.result(reply.status);
        for (const auto& [name, value] : reply.headers) response_.set(name, value);
        response_.body() = std::move(reply.body);
        response_.keep_alive(false);
        response_.prepare_payload();
        http::async_write(stream_.next_layer(), response_, then(&Connection::drain));
    }

    /// Closing with part of a request unread would reset the connection, and lose the reply.
    void drain(beast::error_code error) {
        if (error) return drop();
        std::ignore = stream_.next_layer().shutdown(tcp::socket::shutdown_send, error);
        buffer_.clear();
        stream_.next_layer().async_read_some(buffer_.prepare(most_message_bytes), then(&Connection::drain));
    }

    void on_open(beast::error_code error) {
        if (error || !hub_.viewers.contains(id_)) return drop();
        is_open_ = true;
        hub_.add_event({.kind = Event::Kind::joined, .viewer = id_, .access = access_});
        read_message({});
    }

    void read_message(beast::error_code error) {
        if (error) return drop();
        if (hub_.is_flooded()) {
            timer_.expires_after(5ms);
            return timer_.async_wait(then(&Connection::read_message));
        }
        buffer_.clear();
        stream_.async_read(buffer_, then(&Connection::on_message));
    }

    void on_message(beast::error_code error) {
        if (error || !is_open_) return drop();
        const std::string_view bytes(static_cast<const char*>(buffer_.data().data()), buffer_.size());
        const Signal signal = access_.is_paced && !bytes.empty() ? static_cast<Signal>(bytes[0]) : Signal::drawn;
        if (stream_.got_text()) {
            hub_.add_event({Event::Kind::spoke, id_, std::string(bytes)});
        } else if (signal == Signal::upload) {
            hub_.add_event({Event::Kind::uploaded, id_, std::string(bytes.substr(1))});
        } else {
            std::uint32_t page_ms = 0;
            if (bytes.size() > sizeof page_ms) std::memcpy(&page_ms, &bytes[1], sizeof page_ms);
            change_outbox([&](Outbox& outbox, double now_ms) {
                return signal == Signal::received ? outbox.note_received(page_ms, now_ms) : outbox.note_drawn(now_ms);
            });
            write_next();
        }
        read_message({});
    }

    void on_written(beast::error_code error) {
        writing_.reset();
        // A read is always pending, and it closes the connection in good order.
        if (!error) write_next();
    }

    Hub& hub_;
    ClientId id_;
    beast::websocket::stream<tcp::socket, false> stream_;
    asio::steady_timer timer_;
    beast::flat_buffer buffer_;
    http::request_parser<http::empty_body> parser_;
    http::response<http::string_body> response_;

    bool is_open_ = false;
    Access access_;
    Bytes writing_;
};

Server::Hub::Hub(const Listener& from, std::function<void()> notify) : listener(from), notify_(std::move(notify)) {
    acceptor_.assign(listener.is_ipv6() ? tcp::v6() : tcp::v4(), fcntl(listener.descriptor(), F_DUPFD_CLOEXEC, 3));
    accept();
    thread_ = std::thread([this] { context_.run(); });
}

Server::Hub::~Hub() {
    context_.stop();
    thread_.join();
}

void Server::Hub::accept() {
    acceptor_.async_accept([this](beast::error_code error, tcp::socket socket) {
        if (error) {
            retry_.expires_after(100ms);
            return retry_.async_wait([this](beast::error_code /*cancelled*/) { accept(); });
        }
        // A compiler that inherited it would keep it open after a fault.
        fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
        std::ignore = socket.set_option(tcp::no_delay(true), error);
        // The oldest goes, so that connections that say nothing cannot lock the user out.
        if (strangers.size() == most_strangers) strangers.begin()->second->drop();
        const ClientId id = ++last_id_;
        (strangers[id] = std::make_shared<Connection>(*this, id, std::move(socket)))->read_request();
        accept();
    });
}

void Server::Hub::add_event(Event event) {
    {
        const std::lock_guard lock(mutex_);
        if (event.kind == Event::Kind::joined) outboxes_.emplace(event.viewer, event.access.is_paced);
        if (event.kind == Event::Kind::left) outboxes_.erase(event.viewer);
        events_.push_back(std::move(event));
    }
    notify_();
}

std::vector<Event> Server::Hub::take_events() {
    const std::lock_guard lock(mutex_);
    return std::exchange(events_, {});
}

bool Server::Hub::is_flooded() {
    const std::lock_guard lock(mutex_);
    return events_.size() >= most_waiting_events;
}

void Server::Hub::with_outbox(ClientId viewer, const std::function<void(Outbox&, double)>& use) {
    const std::lock_guard lock(mutex_);
    if (const auto found = outboxes_.find(viewer); found != outboxes_.end()) use(found->second, clock_.elapsed_ms());
}

void Server::Hub::write_soon(ClientId viewer) {
    asio::post(context_, [this, viewer] {
        if (const auto found = viewers.find(viewer); found != viewers.end()) found->second->write_next();
    });
}

Server::Server(const Listener& listener, std::function<void()> notify)
    : hub_(std::make_unique<Hub>(listener, std::move(notify))) {}

Server::~Server() = default;

std::vector<Event> Server::take_events() { return hub_->take_events(); }

Room Server::room(ClientId viewer) const {
    Room room;
    hub_->with_outbox(viewer, [&](const Outbox& outbox, double now_ms) { room = outbox.room(now_ms); });
    return room;
}

void Server::send(ClientId viewer, Topic topic, std::string text) {
    const Bytes bytes = std::make_shared<const std::string>(std::move(text));
    hub_->with_outbox(viewer, [&](Outbox& outbox, double /*now_ms*/) { outbox.add(topic, bytes); });
    hub_->write_soon(viewer);
}

void Server::send(ClientId viewer, Parcel parcel) {
    hub_->with_outbox(viewer, [&](Outbox& outbox, double /*now_ms*/) { outbox.add(std::move(parcel)); });
    hub_->write_soon(viewer);
}

void Server::cancel_download(ClientId viewer) {
    hub_->with_outbox(viewer, [](Outbox& outbox, double /*now_ms*/) { outbox.cancel_download(); });
}

}  // namespace easel::web
