version: "2"
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - unconvert
    - wastedassign
  settings:
    depguard:
      # The import order of docs/architecture.md. Tests may import upward, to load a scenario or to print a result.
      rules:
        # Each of these denies some packages to all files but those marked with "!".
        quiz:
          deny:
            - pkg: example.com/queuelab/quiz
          files: [$all, "!${config-path}/{cmd,quiz}/**"]
        scenarios:
          deny:
            - pkg: example.com/queuelab/scenarios
          files: [$all, "!$test", "!${config-path}/{.ci,cmd,bench,quiz,scenarios}/**"]
        serve:
          deny:
            - pkg: example.com/queuelab/sim/serve
          files: [$all, "!$test", "!${config-path}/{.ci,cmd,bench,quiz,scenarios}/**", "!${config-path}/sim/serve/**"]
        reports-and-study:
          deny:
            - pkg: example.com/queuelab/sim/report
            - pkg: example.com/queuelab/sim/watch
            - pkg: example.com/queuelab/sim/choose
            - pkg: example.com/queuelab/sim/study
          files: [$all, "!$test", "!${config-path}/{.ci,cmd,bench,quiz,scenarios}/**", "!${config-path}/sim/{serve,report,watch,choose}/**"]
        sim:
          deny:
            - pkg: example.com/queuelab/sim$
          files: [$all, "!$test", "!${config-path}/{.ci,cmd,bench,quiz,scenarios}/**", "!${config-path}/sim/{report,watch,choose,study}/**"]
        topology:
          deny:
            - pkg: example.com/queuelab/sim/internal/topology
          files: [$all, "!$test", "!${config-path}/sim/{report,watch}/**"]
        world:
          deny:
            - pkg: example.com/queuelab/sim/internal/world
          files: [$all, "!${config-path}/sim/*.go", "!${config-path}/sim/serve/*.go", "!${config-path}/sim/{serve/internal/live,internal/world}/**"]
        client:
          deny:
            - pkg: example.com/queuelab/sim/internal/client
          files: [$all, "!$test", "!${config-path}/sim/internal/world/**"]
        service:
          deny:
            - pkg: example.com/queuelab/sim/internal/service$
          files: [$all, "!$test", "!${config-path}/sim/*.go", "!${config-path}/sim/serve/**", "!${config-path}/sim/internal/{world,client}/**"]
        brokers:
          deny:
            - pkg: example.com/queuelab/sim/internal/servicebus
            - pkg: example.com/queuelab/sim/internal/storagequeue
          files: [$all, "!${config-path}/sim/internal/service/**"]
        ledger:
          deny:
            - pkg: example.com/queuelab/sim/internal/ledger
          files: [$all, "!$test", "!${config-path}/sim/*.go", "!${config-path}/sim/serve/internal/live/**"]
        history-and-message:
          deny:
            - pkg: example.com/queuelab/sim/internal/history
            - pkg: example.com/queuelab/sim/internal/message
          files: [$all, "!$test", "!${config-path}/sim/*.go", "!${config-path}/sim/serve/**", "!${config-path}/sim/internal/{world,client,service*,storagequeue,ledger,history}/**"]
        # Each of these allows some files only the packages of ours that it lists.
        model:
          list-mode: lax
          deny:
            - pkg: example.com/queuelab
          allow: [example.com/queuelab/sim/filter, example.com/queuelab/sim/engine, example.com/queuelab/sim/kit]
          files: ["${config-path}/sim/model/**", "!$test"]
        lowest:
          list-mode: lax
          deny:
            - pkg: example.com/queuelab
          allow: [example.com/queuelab/sim/kit]
          files: ["${config-path}/sim/{filter,engine,kit,internal/container}/**", "!$test"]
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
