# shellcheck shell=bash
# A throw-away PostgreSQL on loopback. Source programs.sh first.

# PostgreSQL refuses to run as root.
postgres_tool() {
  local tool
  has "$1"
  tool=$(command -v "$1")
  if ((EUID == 0)); then (cd / && runuser -u nobody -- "$tool" "${@:2}"); else "$tool" "${@:2}"; fi
}

# Exports its address as TURNWISE_TEST_POSTGRES. Call stop_postgres on exit.
start_postgres() {
  local port password
  cluster=$(mktemp -d /tmp/turnwise-postgres.XXXXXX)
  port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
  password=$(python3 -c 'import secrets; print(secrets.token_hex())')
  echo "$password" >"$cluster/password"
  ((EUID != 0)) || chown -R nobody "$cluster"
  postgres_tool initdb -D "$cluster/data" --username turnwise --auth scram-sha-256 --pwfile "$cluster/password" \
    --encoding UTF8 --locale C --no-sync >/dev/null
  postgres_tool pg_ctl start --silent --wait -D "$cluster/data" --log "$cluster/log" \
    -o "-h 127.0.0.1 -p $port -k $cluster -c max_connections=400 -c fsync=off"
  export TURNWISE_TEST_POSTGRES="postgres://turnwise:$password@127.0.0.1:$port/postgres"
}

stop_postgres() {
  postgres_tool pg_ctl stop --silent --mode immediate -D "$cluster/data" || true
  rm -rf "$cluster"
}
