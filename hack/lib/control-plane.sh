# shellcheck shell=bash
# A real etcd and kube-apiserver on loopback, with RBAC on, as background jobs of the script. Needs common.sh.

# start_control_plane DIR [KUBE_APISERVER_FLAG...]: exports KUBECONFIG, an administrator's.
start_control_plane() {
  local dir=$1 etcd_address api_port api_pid token
  shift
  need etcd kube-apiserver kubectl
  token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
  echo "$token,admin,admin,system:masters" >"$dir/tokens.csv"
  start_etcd
  start_apiserver "$@"
  export KUBECONFIG=$dir/kubeconfig KUBECACHEDIR=$dir/cache
  write_kubeconfig "$KUBECONFIG" "https://127.0.0.1:$api_port" "$dir/certs/apiserver.crt" "$token"
  await "$api_pid" kubectl get --raw /readyz || fail_with_log "$dir/apiserver.log" "kube-apiserver did not get ready"
}

start_etcd() {
  local any=http://127.0.0.1:0 serving='serving.*insecure.*(127\.0\.0\.1:[0-9]+)'
  ETCD_UNSUPPORTED_ARCH=arm64 etcd --data-dir "$dir/etcd" --unsafe-no-fsync --enable-grpc-gateway=false \
    --listen-client-urls $any --advertise-client-urls $any \
    --listen-peer-urls $any --initial-advertise-peer-urls $any --initial-cluster default=$any \
    </dev/null >"$dir/etcd.log" 2>&1 &
  await $! grep -Eq "$serving" "$dir/etcd.log" || fail_with_log "$dir/etcd.log" "etcd did not start"
  etcd_address=$(sed -En "s/.*$serving.*/\1/p" "$dir/etcd.log" | head -n 1)
}

# kube-apiserver cannot pick its own port. It makes its own key, which also signs service account tokens here.
# The endpoint reconciler refuses a loopback address, so it is off.
start_apiserver() {
  for _ in 1 2 3 4 5; do
    api_port=$((20000 + RANDOM % 12000))
    GOGC=400 kube-apiserver --etcd-servers "http://$etcd_address" --cert-dir "$dir/certs" \
      --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port "$api_port" \
      --token-auth-file "$dir/tokens.csv" --authorization-mode RBAC \
      --service-account-issuer https://kubernetes.default.svc \
      --service-account-key-file "$dir/certs/apiserver.key" \
      --service-account-signing-key-file "$dir/certs/apiserver.key" \
      --service-cluster-ip-range 10.0.0.0/24 --endpoint-reconciler-type none \
      --enable-priority-and-fairness=false --profiling=false \
      "$@" </dev/null >"$dir/apiserver.log" 2>&1 &
    api_pid=$!
    await "$api_pid" grep -q 'Serving securely' "$dir/apiserver.log" && return
    grep -q 'address already in use' "$dir/apiserver.log" || break
  done
  fail_with_log "$dir/apiserver.log" "kube-apiserver did not start"
}

# write_kubeconfig FILE URL CA_FILE TOKEN
write_kubeconfig() {
  cat >"$1" <<JSON
{
  "apiVersion": "v1", "kind": "Config", "current-context": "local",
  "clusters": [{"name": "local", "cluster": {"server": "$2", "certificate-authority": "$3"}}],
  "users": [{"name": "local", "user": {"token": "$4"}}],
  "contexts": [{"name": "local", "context": {"cluster": "local", "user": "local"}}]
}
JSON
}

# install_crds PATH...: files or folders. A later CRD replaces an earlier one of its name.
install_crds() {
  local path
  for path; do kubectl apply --server-side --validate=false --recursive -f "$path" >/dev/null; done
  await $$ crds_are_established || fail "the CRDs were not established"
}

crds_are_established() {
  local states
  states=$(kubectl get crds -o 'custom-columns=:status.conditions[?(@.type=="Established")].status' --no-headers) &&
    ! grep -qv True <<<"$states"
}
