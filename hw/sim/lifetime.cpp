#include "lifetime.hpp"

#include <csignal>
#include <sys/prctl.h>
#include <sys/signalfd.h>

namespace
{

// The kernel sends it whenever the parent *thread* ends, so it is only a cue to look.
constexpr int PARENT_THREAD_ENDED = SIGUSR1;

} // namespace

Lifetime::Lifetime() : starter_(getppid())
{
    sigset_t signals;
    sigemptyset(&signals);
    for (int signal : {SIGTERM, SIGINT, SIGHUP, PARENT_THREAD_ENDED})
        sigaddset(&signals, signal);
    checked(sigprocmask(SIG_BLOCK, &signals, nullptr), "sigprocmask");
    signals_ = Descriptor(checked(signalfd(-1, &signals, SFD_NONBLOCK), "signalfd"));
    checked(prctl(PR_SET_PDEATHSIG, PARENT_THREAD_ENDED), "prctl");
    raise(PARENT_THREAD_ENDED); // The starter may have gone just before that.
}

bool Lifetime::over()
{
    signalfd_siginfo signal;
    while (read(signals_.get(), &signal, sizeof signal) == sizeof signal)
        if (signal.ssi_signo != PARENT_THREAD_ENDED)
            return true;
    return getppid() != starter_;
}
