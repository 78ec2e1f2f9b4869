"""The shop in Django's admin, with its planted bugs."""

from django.contrib import admin

from bed.bugs import strikes
from bed.models import Customer, Invoice, Product, Refund

HOURLY_RATE = 40


class ShopAdmin(admin.ModelAdmin):
    def save_model(self, request, record, form, change):
        for field in form.changed_data:
            if strikes(f"does not save the {field}"):
                setattr(record, field, form.initial.get(field))
        record.save()

    def delete_model(self, request, record):
        if not strikes("does not delete"):
            record.delete()


@admin.register(Customer)
class CustomerAdmin(ShopAdmin):
    list_display = ["name", "city"]
    search_fields = ["name"]
    readonly_fields = ["account"]


@admin.register(Product)
class ProductAdmin(ShopAdmin):
    list_display = ["name", "stock"]
    list_editable = ["stock"]

    def delete_queryset(self, request, products):
        if not strikes("moves it to the end of the list"):
            products.delete()
            return
        products.update(last=True)


@admin.register(Invoice)
class InvoiceAdmin(ShopAdmin):
    list_display = ["name", "total", "status"]
    actions = ["mark_as_paid"]

    def status(self, invoice):
        return "Paid" if invoice.paid else "Open"

    @admin.action(description="Mark as paid")
    def mark_as_paid(self, request, invoices):
        if not strikes("does not mark it"):
            invoices.update(paid=True)
        self.message_user(request, "The invoices were updated.")

    def save_model(self, request, invoice, form, change):
        if "hours" in form.changed_data:
            invoice.total = invoice.hours * HOURLY_RATE
        if strikes("adds an hour to the total"):
            invoice.total += HOURLY_RATE
        super().save_model(request, invoice, form, change)


@admin.register(Refund)
class RefundAdmin(ShopAdmin):
    list_display = ["customer", "amount"]

    def customer(self, refund):
        return Customer.objects.filter(account=refund.account).first()

    def save_model(self, request, refund, form, change):
        if strikes("doubles the refund"):
            refund.amount *= 2
        super().save_model(request, refund, form, change)
