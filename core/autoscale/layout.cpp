#include "core/autoscale/layout.h"

#include <algorithm>

namespace headroom::autoscale {

Layout::Layout(std::vector<Stock> stocks, std::size_t apps)
    : m_stocks(std::move(stocks)), m_onByStock(m_stocks.size()), m_offByStock(m_stocks.size()), m_apps(apps)
{
}

int Layout::find(int server, int app) const
{
    const std::vector<int>& onServer = m_servers[server].instances;
    const std::vector<int>& ofApp = m_apps[app].instances;
    for (const int id : onServer.size() < ofApp.size() ? onServer : ofApp)
        if (m_instances[id].server == server && m_instances[id].app == app)
            return id;
    return none;
}

const Stock* Layout::nextStock() const
{
    for (std::size_t i = 0; i < m_stocks.size(); ++i)
        if (!m_stocks[i].count || m_onByStock[i] < *m_stocks[i].count)
            return &m_stocks[i];
    return nullptr;
}

void Layout::want(const std::vector<Units>& loads)
{
    for (std::size_t i = 0; i < m_apps.size(); ++i)
        m_apps[i].wanted = loads[i];
}

int Layout::switchOn()
{
    const Stock* stock = nextStock();
    if (!stock)
        return none;
    const auto index = static_cast<int>(stock - m_stocks.data());
    std::vector<int>& off = m_offByStock[index];
    if (off.empty()) {
        off.push_back(serverCount());
        m_servers.push_back({.stock = index, .serverSlots = stock->serverSlots, .units = stock->units});
    }
    const int server = off.back();
    off.pop_back();
    m_servers[server].on = true;
    ++m_onByStock[index];
    return server;
}

void Layout::switchOff(int server)
{
    Server& leaving = m_servers[server];
    while (!leaving.instances.empty())
        stop(leaving.instances.back());
    leaving.on = false;
    --m_onByStock[leaving.stock];
    m_offByStock[leaving.stock].push_back(server);
}

void Layout::switchOffEmpty()
{
    for (int server = serverCount() - 1; server >= 0; --server)
        if (m_servers[server].on && m_servers[server].instances.empty())
            switchOff(server);
}

int Layout::start(int server, int app)
{
    if (m_stoppedInstances.empty()) {
        m_stoppedInstances.push_back(static_cast<int>(m_instances.size()));
        m_instances.emplace_back();
    }
    const int id = m_stoppedInstances.back();
    m_stoppedInstances.pop_back();
    std::vector<int>& onServer = m_servers[server].instances;
    std::vector<int>& ofApp = m_apps[app].instances;
    m_instances[id] = {server, app, 0, static_cast<int>(onServer.size()), static_cast<int>(ofApp.size())};
    onServer.push_back(id);
    ofApp.push_back(id);
    return id;
}

void Layout::stop(int instance)
{
    const Instance& stopped = m_instances[instance];
    add(instance, -stopped.load);
    const auto leave = [&](std::vector<int>& list, int Instance::* place) {
        list[stopped.*place] = list.back();
        m_instances[list.back()].*place = stopped.*place;
        list.pop_back();
    };
    leave(m_servers[stopped.server].instances, &Instance::placeOnServer);
    leave(m_apps[stopped.app].instances, &Instance::placeInApp);
    m_stoppedInstances.push_back(instance);
}

void Layout::stopAll(int app)
{
    while (!m_apps[app].instances.empty())
        stop(m_apps[app].instances.back());
}

} // namespace headroom::autoscale
