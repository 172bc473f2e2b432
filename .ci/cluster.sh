#!/bin/bash
# Usage: .ci/cluster.sh NDICE
# Runs the manual's shard recipes against a real sshd and a one-node Slurm. It needs root, and
# namespaces of its own: .ci/run supplies them, so the servers see only loopback and end with it.
set -euo pipefail
manual=$(dirname "$(dirname "$(readlink -f "$0")")")/docs/big-jobs.md
PATH=$(dirname "$(readlink -f "$1")"):$PATH:/usr/sbin

((BASHPID == 1)) || { echo 'run this as ".ci/run cluster"' >&2 && exit 2; }
mount -t tmpfs -o mode=755 tmpfs /run
work=/run/cluster
mkdir -p /run/sshd "$work"/{ssh,slurm,node1,node2}
trap '(($? == 0)) || tail -n 20 "$work"/*/*.log >&2' EXIT
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # Slurm resolves no name while 127.0.0.1 is the only address
ndice 1000d6 >"$work/whole"

# await COMMAND... tries it for half a minute.
await() {
    for _ in $(seq 150); do
        if "$@" >/dev/null 2>&1; then return; fi
        sleep 0.2
    done
    echo "gave up waiting for: $*" >&2
    return 1
}

# Each node is a port whose logins land in a folder of its own, so the pieces must really travel.
start_sshd() {
    ssh-keygen -q -t ed25519 -N '' -f host_key
    ssh-keygen -q -t ed25519 -N '' -f key
    cat >sshd_config <<END
ListenAddress 127.0.0.1:2201
ListenAddress 127.0.0.1:2202
HostKey $PWD/host_key
AuthorizedKeysFile $PWD/key.pub
PasswordAuthentication no
UsePAM yes
END
    cat >ssh_config <<END
HostName 127.0.0.1
IdentityFile $PWD/key
UserKnownHostsFile $PWD/known_hosts
BatchMode yes
END
    for node in 1 2; do
        cat >>sshd_config <<END
Match LocalPort 220$node
ForceCommand export HOME=$work/node$node PATH='$PATH'; cd; eval "\$SSH_ORIGINAL_COMMAND"
END
        printf 'Host node%s\nPort 220%s\n' $node $node >>ssh_config
        echo "[127.0.0.1]:220$node $(cat host_key.pub)" >>known_hosts
    done
    "$(command -v sshd)" -f sshd_config -E "$PWD/sshd.log"
    export PARALLEL_SSH="ssh -F $PWD/ssh_config" PARALLEL_HOME=$PWD
    await ssh -F ssh_config node2 true
}

# The node claims what the manual's script asks for, whatever this machine has.
start_slurm() {
    mungekey --create --keyfile "$PWD/munge.key"
    munged --key-file "$PWD/munge.key" --socket "$PWD/munge.socket" --pid-file "$PWD/munge.pid" \
        --log-file "$PWD/munge.log" --seed-file "$PWD/munge.seed"
    export SLURM_CONF=$PWD/slurm.conf
    cat >"$SLURM_CONF" <<END
ClusterName=ndice
SlurmctldHost=localhost(127.0.0.1)
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=32 RealMemory=16384
PartitionName=all Nodes=localhost Default=yes
END
    slurmctld
    slurmd
    await sh -c 'sinfo --noheader --format %t | grep -x idle'
}

cd "$work/ssh"
start_sshd
recipe=$(sed -n 's/^\$ \(.*--sshlogin \):/\1:,node1,node2/p' "$manual")
sh -c "$recipe"
cat part.* | cmp - "$work/whole"
for node in node1 node2; do
    cut -f 2 hosts.log | grep -x $node >/dev/null
    [[ -z $(find "$work/$node" -name 'part.*') ]]
done
echo 'Parallel over ssh: both nodes sent pieces, and they join to the whole'

cd "$work/slurm"
start_slurm
sed -n '/^#!/,/^exec/p' "$manual" >pieces.sh
timeout 300 sbatch --quiet --wait pieces.sh 1000d6
cat piece.* | cmp - "$work/whole"
rm piece.0003 piece.0007
timeout 300 sbatch --quiet --wait --array=3,7 pieces.sh 1000d6
cat piece.* | cmp - "$work/whole"
echo 'Slurm: the array, and two pieces repeated, join to the whole'
