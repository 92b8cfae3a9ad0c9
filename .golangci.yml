version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - forbidigo
    - gocritic
    - intrange
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocritic:
      enabled-checks: [initClause]
    forbidigo:
      forbid:
        - pattern: ^fmt\.Print(f|ln)?$
          msg: print to cli.Stdout, so that a failed write gives exit code 1
  exclusions:
    rules:
      - path: ^tools/|_test\.go$
        linters: [forbidigo]
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
