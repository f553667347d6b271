// Another program, started by a test or a benchmark, with its output kept in files.
#pragma once

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/scratch.hpp"

namespace pulo::support {

struct Launch {
    std::vector<std::string> words;
    std::string folder;                              ///< to run in, if not this one
    std::map<std::string, std::string> environment;  ///< an empty value takes the variable away
    std::optional<rlim_t> largest_file;              ///< stands in for a full disk
};

struct Finished {
    int status = 0;  ///< 128 more than the signal, if one ended it
    std::string output;
    std::string errors;
    double cpu_seconds = 0;
    long peak_kilobytes = 0;
};

class Process {
public:
    explicit Process(Launch launch) : id_(fork()) {
        if (id_ < 0) throw std::runtime_error("cannot start " + launch.words.front());
        if (id_ == 0) become(launch);
    }
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() {
        if (!finished_) stop();
    }

    pid_t id() const { return id_; }
    std::string output() const { return logs_.read("output"); }
    std::string errors() const { return logs_.read("errors"); }

    const Finished& wait() {
        if (finished_) return *finished_;
        int status = 0;
        rusage usage{};
        wait4(id_, &status, 0, &usage);
        const auto seconds = [](timeval time) {
            return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
        };
        return finished_.emplace(Finished{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output(),
                                          errors(), seconds(usage.ru_utime) + seconds(usage.ru_stime),
                                          usage.ru_maxrss});
    }

    const Finished& stop() {
        if (!finished_) kill(id_, SIGTERM);
        return wait();
    }

private:
    [[noreturn]] void become(Launch& launch) const {
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
        dup2(creat(logs_.path("output").c_str(), 0600), STDOUT_FILENO);
        dup2(creat(logs_.path("errors").c_str(), 0600), STDERR_FILENO);
        for (const auto& [name, value] : launch.environment) {
            if (value.empty()) unsetenv(name.c_str());
            if (!value.empty()) setenv(name.c_str(), value.c_str(), 1);
        }
        if (launch.largest_file) {
            const rlimit limit{*launch.largest_file, *launch.largest_file};
            setrlimit(RLIMIT_FSIZE, &limit);
        }
        std::vector<char*> words;
        words.reserve(launch.words.size() + 1);
        for (std::string& word : launch.words) words.push_back(word.data());
        words.push_back(nullptr);
        if (launch.folder.empty() || chdir(launch.folder.c_str()) == 0) execvp(words.front(), words.data());
        _exit(127);
    }

    Scratch logs_;
    pid_t id_;
    std::optional<Finished> finished_;
};

inline Finished run_to_end(Launch launch) { return Process(std::move(launch)).wait(); }

}  // namespace pulo::support
