#!/busybox/busybox sh
# The guest's first process. root.py makes the files that it uses.
set -e
/busybox/busybox --install -s /busybox
export PATH=/busybox

mount -t devtmpfs dev /dev
mount -t proc proc /proc
mount -t sysfs sys /sys
mount -t debugfs debug /sys/kernel/debug
ln -s /proc/self/fd /dev/fd
ip link set lo up

for module in $(find /lib/modules -type f | sort); do
    insmod "$module"
done

tag=0
while IFS= read -r directory; do
    mkdir -p "$directory"
    mount -t 9p -o ro,trans=virtio,version=9p2000.L,cache=loose,msize=262144 "share$tag" "$directory"
    tag=$((tag + 1))
done </etc/shares

# The ports appear one by one, some time after their driver.
for name in agent faults; do
    until port=$(grep -lsx "$name" /sys/class/virtio-ports/*/name); do
        sleep 0.05
    done
    ln -s "$(basename "${port%/name}")" "/dev/$name"
done

# As process 1, this shell stays to reap orphans.
/python -I -S /agent.py
