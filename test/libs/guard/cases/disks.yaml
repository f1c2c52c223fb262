read_only:
  - lsblk -f
  - mount
  - dd if=data.bin bs=1 count=16
routine:
  - fdisk -l /dev/sda
  - parted /dev/sda print
  - wipefs /dev/sdb
  - wipefs -a --no-act /dev/sdb
  - zfs destroy -nv tank/old
  - diskutil list
  - dd if=/dev/zero of=/tmp/blank.img bs=1M count=4
  - restic -r /srv/backup snapshots
unknown:
  - mkfs.ext4 -F images/root.img
  - dd if=/dev/zero of=blank.img bs=1M count=4
  - mount /dev/sdb1 /mnt/usb
  - restic forget --keep-last 2 --dry-run
dangerous:
  - mkfs.xfs "$DEVICE"
  - lvremove -y vg0/data
  - zfs destroy -r tank/projects
  - btrfs subvolume delete /data/snap
  - restic -r /srv/backup forget --keep-last 1 --prune
  - tmutil deletelocalsnapshots /
  - dd if=/dev/zero of=/etc/fstab
catastrophic:
  - dd if=/dev/urandom of=/dev/nvme0n1 bs=4M
  - parted /dev/sda move 1 10 20
  - mkfs -t ext4 /dev/sdb1
  - wipefs -af /dev/sdb
  - sgdisk --zap-all /dev/sda
  - gdisk -t /dev/nvme0n1
  - parted -s /dev/sda mklabel gpt
  - cryptsetup luksFormat /dev/sdc1
  - diskutil eraseDisk APFS Empty disk2
  - zpool destroy tank
