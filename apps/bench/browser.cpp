#include "browser.h"

#include <utility>
// Boost 1.74 uses std::exchange without including <utility>, so these come last.
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

namespace easel::bench {

struct Browser::Socket {
    boost::asio::io_context context;
    boost::beast::websocket::stream<boost::asio::ip::tcp::socket, false> stream{context};
};

Browser::Browser(const std::string& address) : socket_(std::make_unique<Socket>()) {
    const auto port = static_cast<unsigned short>(std::stoi(address.substr(address.rfind(':') + 1)));
    auto& stream = socket_->stream;
    stream.next_layer().connect({boost::asio::ip::address_v4::loopback(), port});
    stream.next_layer().set_option(boost::asio::ip::tcp::no_delay(true));
    stream.handshake("127.0.0.1", "/socket" + address.substr(address.find('?')));
    stream.write(boost::asio::buffer(std::string(R"({"type": "size", "width": 1920, "height": 1080})")));
    stream.binary(true);
    thread_ = std::thread(&Browser::receive, this);
}

Browser::~Browser() {
    shutdown(socket_->stream.next_layer().native_handle(), SHUT_RDWR);
    thread_.join();
}

std::string Browser::picture() const {
    const std::lock_guard lock(mutex_);
    return picture_;
}

double Browser::unchanged_ms() const {
    const std::lock_guard lock(mutex_);
    return since_change_.elapsed_ms();
}

void Browser::receive() {
    boost::beast::flat_buffer buffer;
    for (boost::beast::error_code error; !error; buffer.clear()) {
        socket_->stream.read(buffer, error);
        if (error || socket_->stream.got_text()) continue;
        socket_->stream.write(boost::asio::buffer("", 1), error);
        const std::lock_guard lock(mutex_);
        const std::string before = std::exchange(picture_, boost::beast::buffers_to_string(buffer.data()));
        if (before != picture_) since_change_.lap_ms();
        ++pictures_;
    }
}

}  // namespace easel::bench
