"""What earlier games against an opponent say of this one."""
