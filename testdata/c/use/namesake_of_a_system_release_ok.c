struct alarm_slot { int armed; long due; };

int timer_delete(struct alarm_slot *slot)
{
	slot->armed = 0;
	return 0;
}

long postpone(struct alarm_slot *slot)
{
	timer_delete(slot);
	return slot->due;
}
