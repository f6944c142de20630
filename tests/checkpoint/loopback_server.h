#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <functional>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "core/text.h"
#include "fixtures.h"

namespace kvplan {

// An HTTP server on a free port of 127.0.0.1, with a thread for each connection.
class LoopbackServer {
 public:
  struct Request {
    std::string path;
    std::map<std::string, std::string> headers;  // lower-case names
  };
  struct Reply {
    int status = 200;
    std::string headers;  // whole lines
    std::string body;
  };
  std::function<Reply(const Request&)> handler;

  LoopbackServer() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(socket_, generic, size) != 0 || listen(socket_, 64) != 0 ||
        getsockname(socket_, generic, &size) != 0)
      throw std::runtime_error("cannot listen on the loopback interface");
    url_ = fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port));
    acceptor_ = std::thread([this] {
      std::vector<std::jthread> connections;
      for (int client = 0; (client = accept(socket_, nullptr, nullptr)) >= 0;)
        connections.emplace_back([this, client] { serve(client); });
    });
  }
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;
  ~LoopbackServer() {
    shutdown(socket_, SHUT_RDWR);
    acceptor_.join();
    close(socket_);
  }

  const std::string& url() const { return url_; }

  // Those since the last call.
  std::vector<Request> take_requests() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(requests_, {});
  }

 private:
  void serve(int client) {
    std::string text;
    for (char c = 0; !text.ends_with("\r\n\r\n") && recv(client, &c, 1, 0) == 1;) text += c;
    Request request{text.substr(4, text.find(" HTTP/") - 4)};
    for (const std::string& line : split(text, '\n'))
      if (const std::size_t colon = line.find(": "); colon != std::string::npos)
        request.headers[lower_case(line.substr(0, colon))] = line.substr(colon + 2);
    {
      const std::scoped_lock lock(mutex_);
      requests_.push_back(request);
    }
    const Reply reply = handler(request);
    text = fmt::format("HTTP/1.1 {} -\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n{}",
                       reply.status, reply.body.size(), reply.headers, reply.body);
    send(client, text.data(), text.size(), MSG_NOSIGNAL);
    close(client);
  }

  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  std::string url_;
  std::thread acceptor_;
  std::mutex mutex_;
  std::vector<Request> requests_;
};

}  // namespace kvplan
