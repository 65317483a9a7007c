// Shares the cluster among the clients: one record from each in turn, and each result to its owner.
#pragma once

#include <map>
#include <unordered_map>

#include "client.hpp"
#include "cluster.hpp"

// An id is never used twice, so a late result cannot reach a newer client.
using ClientId = uint64_t;
using Clients = std::map<ClientId, Client>;

class Router
{
  public:
    Router(Cluster &cluster, Clients &clients) : cluster_(cluster), clients_(clients) {}

    // Clocks the cluster for about `cycles`, or until it has nothing to do.
    void run(int cycles);
    bool busy() const { return !owners_.empty() || !job_.empty(); }

  private:
    struct Owner {
        ClientId client;
        uint64_t tag;
    };

    bool start_next_job();
    void tick();
    void finish_result();

    Cluster &cluster_;
    Clients &clients_;
    ClientId last_turn_ = 0;
    uint64_t last_tag_ = 0;
    std::unordered_map<uint64_t, Owner> owners_; // by the tag that the cluster sees

    Bytes job_;
    size_t fed_bytes_ = 0;
    Bytes result_;
};
