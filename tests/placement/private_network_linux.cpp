#include "tests/placement/private_network.h"

#include "core/base/error.h"

#include <QProcess>
#include <QScopeGuard>

#include <netinet/in.h>
#include <sched.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstring>
#include <future>

namespace headroom::test {
namespace {

using Payload = std::array<std::uint16_t, (wireBytes - 42) / 2>; // the first is the packet's number

// What a script says as it fails; nothing if it succeeds.
std::optional<QString> failureOf(const QString& script)
{
    QProcess shell;
    shell.start("sh", {"-ec", "PATH=$PATH:/usr/sbin:/sbin\n" + script, "script", "1", "1", "lo"});
    if (shell.waitForFinished() && shell.exitCode() == 0)
        return {};
    return QString(shell.readAllStandardError());
}

template <class Option>
void setOption(int socket, int name, const Option& value)
{
    if (setsockopt(socket, SOL_SOCKET, name, &value, sizeof(value)) != 0)
        throw Error(qt_error_string());
}

double secondsSince(const timespec& start, const timespec& time)
{
    return static_cast<double>(time.tv_sec - start.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec - start.tv_nsec);
}

timespec wallTime()
{
    timespec time{};
    clock_gettime(CLOCK_REALTIME, &time);
    return time;
}

// The number of the next packet, and the kernel's time of its arrival.
std::optional<std::pair<std::size_t, timespec>> receive(int socket)
{
    Payload payload{};
    iovec data{payload.data(), sizeof(payload)};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timespec))> control{};
    msghdr message{};
    message.msg_iov = &data;
    message.msg_iovlen = 1;
    message.msg_control = control.data();
    message.msg_controllen = control.size();
    if (recvmsg(socket, &message, 0) < 0)
        return {};
    timespec time{};
    std::memcpy(&time, control.data() + CMSG_LEN(0), sizeof(time));
    return std::pair(payload.front(), time);
}

// One socket sends to itself.
std::vector<Packet> exchange(int socket, const std::vector<int>& marks)
{
    setOption(socket, SO_SNDBUFFORCE, 1 << 22);
    setOption(socket, SO_RCVBUFFORCE, 1 << 22);
    setOption(socket, SO_RCVTIMEO, timeval{5, 0});
    sockaddr_in own{};
    own.sin_family = AF_INET;
    own.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    own.sin_port = htons(9000);
    const auto* const address = reinterpret_cast<const sockaddr*>(&own);
    if (bind(socket, address, sizeof(own)) != 0 || connect(socket, address, sizeof(own)) != 0)
        throw Error(qt_error_string());

    const timespec start = wallTime();
    std::vector<Packet> packets;
    for (const int mark : marks) {
        setOption(socket, SO_MARK, mark);
        const Payload payload{static_cast<std::uint16_t>(packets.size())};
        send(socket, payload.data(), sizeof(payload), MSG_DONTWAIT);
        packets.push_back({secondsSince(start, wallTime())});
    }
    for (std::size_t count = 0; count < marks.size() && secondsSince(start, wallTime()) < 5; ++count)
        if (const auto arrival = receive(socket))
            packets.at(arrival->first).arrivedS = secondsSince(start, arrival->second);
    std::erase_if(packets, [](const Packet& packet) { return packet.arrivedS == 0; });
    return packets;
}

std::expected<std::vector<Packet>, QString> sendInNewNamespace(const QByteArray& script, const std::vector<int>& marks)
{
    if (unshare(CLONE_NEWNET) != 0)
        return std::unexpected("This user may not make a network namespace: " + qt_error_string());
    // The kernel takes a moment to start stamping packets, so this comes first.
    const int socket = ::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    const auto closing = qScopeGuard([&] { close(socket); });
    setOption(socket, SO_TIMESTAMPNS, 1);
    if (const auto failure = failureOf("ip link set lo mtu 1500 up\n"
                                       "tc qdisc add dev lo root handle 1: tbf rate 1mbit burst 2k limit 2k\n"
                                       "tc qdisc add dev lo parent 1:1 handle 2: htb\n"
                                       "tc filter add dev lo parent 2: bpf bytecode '1,6 0 0 0'"))
        return std::unexpected("It needs ip, tc, and the kernel's sch_tbf, sch_htb and cls_bpf: " + *failure);
    if (const auto failure = failureOf(script))
        throw Error(*failure);
    return exchange(socket, marks);
}

} // namespace

std::expected<std::vector<Packet>, QString> sendThrough(const QByteArray& script, const std::vector<int>& marks)
{
    // The namespace is that of one thread and the processes that it starts, and ends with them.
    return std::async(std::launch::async, sendInNewNamespace, script, marks).get();
}

} // namespace headroom::test
