#include "listener.hpp"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <thread>

namespace
{

constexpr size_t MAX_PATH_BYTES = sizeof sockaddr_un::sun_path - 1;
constexpr char SOCKET_NAME[] = "/card";

std::string make_private_directory()
{
    const std::string name = "/curvecard-XXXXXX";
    const char *wanted = getenv("TMPDIR");
    if (wanted && wanted[0] == '/') {
        std::string path = wanted + name;
        if ((path + SOCKET_NAME).size() <= MAX_PATH_BYTES && mkdtemp(path.data()))
            return path;
    }
    std::string path = "/tmp" + name;
    checked(mkdtemp(path.data()) ? 0 : -1, "cannot make a directory in /tmp");
    return path;
}

// A socket of ours on which nobody listens, as a killed card leaves.
bool is_abandoned(const sockaddr_un &address)
{
    struct stat file;
    if (lstat(address.sun_path, &file) || !S_ISSOCK(file.st_mode) || file.st_uid != geteuid())
        return false;
    const Descriptor probe(checked(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0), "socket"));
    return connect(probe.get(), reinterpret_cast<const sockaddr *>(&address), sizeof address) &&
           errno == ECONNREFUSED;
}

void bind_privately(const Descriptor &socket, const std::string &path)
{
    if (path.empty() || path.size() > MAX_PATH_BYTES)
        throw std::runtime_error("'" + path + "': a socket's path must have 1 to " +
                                 std::to_string(MAX_PATH_BYTES) + " bytes");
    sockaddr_un address{AF_UNIX, {}};
    path.copy(address.sun_path, path.size());
    if (is_abandoned(address))
        std::remove(path.c_str());
    // The file takes this mode from its first moment, whatever the umask or a default ACL says.
    checked(fchmod(socket.get(), S_IRUSR | S_IWUSR), "fchmod");
    checked(bind(socket.get(), reinterpret_cast<sockaddr *>(&address), sizeof address),
            path + ": cannot create the socket");
}

bool is_own_user(const Descriptor &connection)
{
    ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == geteuid();
}

} // namespace

Listener::Removed::~Removed()
{
    if (!path.empty())
        std::remove(path.c_str());
}

Listener::Listener(const std::optional<std::string> &path)
    : directory_{path ? "" : make_private_directory()},
      socket_(checked(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0), "socket")),
      spare_(checked(dup(socket_.get()), "dup"))
{
    const std::string place = path.value_or(directory_.path + SOCKET_NAME);
    bind_privately(socket_, place);
    file_.path = place; // Only now is the file ours to remove.
    checked(listen(socket_.get(), SOMAXCONN), "listen");
}

std::optional<Descriptor> Listener::accept()
{
    Descriptor connection(accept4(socket_.get(), nullptr, nullptr, SOCK_NONBLOCK));
    if (connection.is_open())
        return is_own_user(connection) ? std::optional(std::move(connection)) : std::nullopt;
    if (errno != EAGAIN && errno != ECONNABORTED)
        refuse_for_want_of_descriptors();
    return std::nullopt;
}

// Left waiting, the client would hang, and poll() would report it without end.
void Listener::refuse_for_want_of_descriptors()
{
    spare_ = Descriptor();
    const bool refused = Descriptor(::accept(socket_.get(), nullptr, nullptr)).is_open();
    spare_ = Descriptor(dup(socket_.get()));
    if (!refused) // The whole system is short of files or memory.
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
}
